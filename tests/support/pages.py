"""Reads the report's and the app's pages without a browser, and submits the app's forms."""

import html
import re
from html.parser import HTMLParser
from http.cookies import SimpleCookie
from urllib.parse import urldefrag, urlencode, urljoin

from assay.services.members import add_member


def words_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


class _Forms(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.found.append({})
        elif tag == "input" and (given.get("type") != "radio" or "checked" in given):
            self.found[-1][given["name"]] = given.get("value", "")


class Shown:
    def __init__(self, visitor, address, reply):
        self.visitor, self.address, self.status, self.headers = visitor, address, reply.status, reply.headers
        self.html = reply.body.decode()
        self.words = words_of(self.html)

    def form(self, action, subject=None):
        """The fields of the first such form, as the page filled them in."""
        forms = [each for each in _Forms(self.html).found if each.get("action") == action]
        return next((each for each in forms if subject in (None, each["subject"])), None)

    def submit(self, action, subject=None, **typed):
        return self.visitor.post(self.address, self.form(action, subject) | typed)

    def follow(self, text):
        href = re.search(rf'href="([^"]+)"[^>]*>{text}', self.html)[1]
        return self.visitor.get(urljoin(self.address, html.unescape(href)))


class Visitor:
    """One person's browser, on a server of `tests.support.server`. Given a name, they open a link of their own."""

    def __init__(self, server, name=None, role="owner"):
        self._server, self._cookies = server, {}
        if name:
            self.send("GET", f"/?key={add_member(server.runtime, name, role).secret}")

    def get(self, address):
        return self._request("GET", urldefrag(urljoin("/", address.removeprefix(self._server.url))).url)

    def post(self, address, fields, **headers):
        body = urlencode(fields).encode()
        return self._request("POST", address, body, content_type="application/x-www-form-urlencoded", **headers)

    def send(self, method, address, body=None, **headers):
        cookie = "; ".join(f"{name}={value}" for name, value in self._cookies.items() if value)
        reply = self._server.request(method, address, body, cookie=cookie, **headers)
        for line in reply.headers.get_all("set-cookie") or []:
            self._cookies |= {name: each.value for name, each in SimpleCookie(line).items()}
        return reply

    def _request(self, method, address, body=None, **headers):
        reply = self.send(method, address, body, **headers)
        if reply.status == 303:
            return self.get(urljoin(address, reply.headers["location"]))
        return Shown(self, address, reply)
