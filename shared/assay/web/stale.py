"""An action is refused if anything that its page showed has changed since the person opened it."""

from assay.errors import InputError
from assay.report.site import Page
from assay.web.forms import Form


def refuse_if_stale(form: Form, page: Page | None) -> None:
    """`page` is the one that the form is on, made again at this moment."""
    then, now = set(form.text("shown").split()), page.fingerprints if page else {}
    if page is None or (then and not now):
        raise InputError("what this page showed has been erased or has expired")
    if then == set(now.values()):
        return
    changed = next((name for name, fingerprint in now.items() if fingerprint not in then), "something")
    raise InputError(f"{changed} has changed since you opened this page; read it as it is now, and decide again")
