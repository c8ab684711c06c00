"""The hosted app on ministack, and its Cognito."""

import os
import ssl
from http.client import HTTPSConnection
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import boto3
import httpx2

_PASSWORD = "Made-up-password-1"


class HostedApp:
    """Takes a server's place for a `Visitor`. ministack finds an API by its Host header."""

    def __init__(self, app):
        self.url, self._pool = app.url, app.user_pool
        self._emulator = urlsplit(os.environ["AWS_ENDPOINT_URL"])
        self._tls = ssl.create_default_context(cafile=os.environ["AWS_CA_BUNDLE"])

    def request(self, method, path, body=None, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()} | {"host": urlsplit(self.url).netloc}
        connection = HTTPSConnection(self._emulator.hostname, self._emulator.port, timeout=150, context=self._tls)
        try:
            connection.request(method, path, body, named)
            reply = connection.getresponse()
            return SimpleNamespace(status=reply.status, headers=reply.headers, body=reply.read())
        finally:
            connection.close()

    def sign_in(self, visitor, email, address="/"):
        """Through Cognito's form. Returns the page that they end on."""
        boto3.client("cognito-idp").admin_set_user_password(
            UserPoolId=self._pool, Username=email, Password=_PASSWORD, Permanent=True
        )
        asked = visitor.get(address)
        assert asked.status == 302, asked.words
        fields = dict(parse_qsl(urlsplit(asked.headers["location"]).query)) | {"username": email, "password": _PASSWORD}
        answer = httpx2.post(f"{self._emulator.geturl()}/login", data=fields, verify=self._tls, timeout=60)
        assert answer.status_code == 302, answer.text
        return visitor.get(answer.headers["location"])
