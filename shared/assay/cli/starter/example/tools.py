"""The box office's tools, on made-up bookings. Give this file to `--tools`; each conversation gets a fresh `Tools`."""

from typing import Any

SHOWS = {"The Paper Moon Inn": 28, "Salt and Thunder": 34, "Nine Winters": 22}
SEATS_LEFT = {"Thursday": 40, "Friday": 12, "Saturday": 0, "Sunday": 25}
MOVE_FEE = {"flex": 0, "saver": 6}


def made_up_booking(number: int) -> dict[str, Any]:
    show, seats = list(SHOWS)[number % 3], 1 + number // 2 % 4
    return {
        "show": show,
        "day": "Friday" if number % 5 < 3 else "Thursday",
        "seats": seats,
        "fare": "saver" if number % 2 else "flex",
        "paid": seats * SHOWS[show],
        "status": "booked",
    }


class Tools:
    def __init__(self) -> None:
        self.bookings = {f"LT{number}": made_up_booking(number) for number in range(100, 200)}

    def get_booking(self, code: str) -> dict[str, Any]:
        return self._booking(code)

    def list_performances(self, show: str) -> list[dict[str, Any]]:
        if show.casefold() not in map(str.casefold, SHOWS):
            raise ValueError(f"no show is called {show}")
        return [{"day": day, "seats_left": seats} for day, seats in SEATS_LEFT.items()]

    def move_booking(self, code: str, day: str) -> dict[str, Any]:
        booking, day = self._open_booking(code), day.capitalize()
        if SEATS_LEFT.get(day, 0) < booking["seats"]:
            raise ValueError(f"there are not enough seats on {day}")
        booking["day"] = day
        return {"day": day, "charged": MOVE_FEE[booking["fare"]]}

    def cancel_booking(self, code: str) -> dict[str, Any]:
        self._open_booking(code)["status"] = "cancelled"
        return {"status": "cancelled"}

    def state(self) -> dict[str, Any]:
        """A Python check reads this as `context["state"]`."""
        return self.bookings

    def _booking(self, code: str) -> dict[str, Any]:
        if code.upper() not in self.bookings:
            raise ValueError(f"no booking has the code {code}")
        return self.bookings[code.upper()]

    def _open_booking(self, code: str) -> dict[str, Any]:
        if (booking := self._booking(code))["status"] == "cancelled":
            raise ValueError("the booking is cancelled")
        return booking
