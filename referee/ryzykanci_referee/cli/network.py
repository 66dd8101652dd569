"""The proxy and the certificate authorities that this computer is set to use."""

import os
import ssl
from typing import Any
from urllib.request import getproxies

import certifi
import httpx
import truststore

from ryzykanci_referee.errors import BadInput

_CA_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_PROXY_VARIABLES = "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY"
_WRONG_CERTIFICATE = (9, 10, 62, 64)
"""OpenSSL's codes for one that is not yet valid, has expired, or is for another host."""


def new_client(use_settings: bool, **options: Any) -> httpx.Client:
    """Without `use_settings` it has no proxy and trusts no certificate."""
    verify = _authorities() if use_settings else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return httpx.Client(verify=verify, trust_env=use_settings, **options)
    except (ValueError, httpx.InvalidURL):  # Its text may hold the proxy's password.
        raise BadInput(
            f"A proxy setting cannot be used. Check {_PROXY_VARIABLES}, and NO_PROXY. "
            "A proxy's address begins with http://, https://, socks5:// or socks5h://."
        ) from None


def why_unreachable(error: Exception, use_proxy: bool) -> str:
    """The end of a sentence that begins with the site's address."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        said = f"has a certificate that this computer does not accept ({cause.verify_message})."
        if cause.verify_code in _WRONG_CERTIFICATE:
            return f"{said} Check the address and this computer's date, or tell the organiser."
        return (
            f"{said} If your school has its own certificate authority, add its certificate to "
            "this computer, or set SSL_CERT_FILE to that file."
        )
    if use_proxy and getproxies().keys() & {"http", "https", "all"}:
        return f"does not answer ({error}). Check the address, and the proxy in {_PROXY_VARIABLES}."
    return f"does not answer ({error}). Check the address."


def _authorities() -> ssl.SSLContext:
    """The system's own, where a campus puts its certificate, and the usual public ones."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    for name in _CA_VARIABLES:
        for path in filter(None, os.environ.get(name, "").split(os.pathsep)):
            try:
                _add_authority(context, path)
            except ssl.SSLError:
                raise BadInput(
                    f"{name}: {path} holds no certificate. Correct or unset it."
                ) from None
            except OSError as error:
                if name != "SSL_CERT_DIR":  # It often lists folders that only some systems have.
                    raise BadInput(
                        f"{name}: {path}: {error.strerror}. Correct or unset it."
                    ) from None
    return context


def _add_authority(context: ssl.SSLContext, path: str) -> None:
    if os.path.isdir(path):
        context.load_verify_locations(capath=path)
        return
    try:
        context.load_verify_locations(cafile=path)
    except ssl.SSLError:
        with open(path, "rb") as file:  # Windows exports a certificate as DER.
            context.load_verify_locations(cadata=file.read(2**20) or b"\0")
