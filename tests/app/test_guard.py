"""What the server refuses. Every request goes to the server that these tests have started."""

import base64
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest

from perceptmap.app.guard import Guard
from perceptmap.reading.cells.coded import MAX_BYTES
from tests.support import command

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
UPGRADE |= {"Sec-WebSocket-Key": base64.b64encode(b"sixteen letters!").decode()}
UPLOAD = "/_nicegui/client/any/upload/1"
REQUESTS = {
    "page": ("GET", "/", {}, 200),
    "study": ("GET", "/study/any/check", {}, 200),
    "download": ("GET", "/files/any/report.pptx", {}, 404),
    "upload": ("POST", UPLOAD, {}, 404),
    "polling": ("GET", SOCKET.replace("websocket", "polling"), {}, 200),
    "socket": ("GET", SOCKET, UPGRADE, 101),
}


def ask(server, method, path, headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read() if response.status != 101 else b""
        return response


def cookie(server):
    return {"Cookie": f"perceptmap-{server.port}={server.token}"}


@pytest.mark.parametrize("kind", REQUESTS)
def test_nothing_is_served_without_the_token_or_to_another_site(server, kind):
    method, path, headers, allowed = REQUESTS[kind]
    own = headers | cookie(server)
    assert ask(server, method, path, own | {"Origin": f"http://127.0.0.1:{server.port}"}).status == allowed
    refused = [
        headers,
        headers | {"Cookie": f"perceptmap-{server.port}=wröng"},
        own | {"Host": f"site.invalid:{server.port}"},
        own | {"Origin": "http://site.invalid"},
        own | {"Origin": "null"},
        own | {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        own | {"Sec-Fetch-Site": "same-site"},
    ]
    assert [ask(server, method, path, each).status for each in refused] == [403] * len(refused)


def test_the_token_becomes_a_cookie_that_scripts_cannot_read(server):
    response = ask(server, "GET", f"/?token={server.token}", {})
    assert response.status == 200 and len(server.token) >= 32
    assert response.getheader("Set-Cookie") == f"{cookie(server)['Cookie']}; Path=/; HttpOnly; SameSite=Strict"
    assert "default-src 'self'" in response.getheader("Content-Security-Policy")
    refused = ask(server, "GET", f"/?token={server.token[:-1]}", {})
    assert (refused.status, refused.getheader("Set-Cookie")) == (403, None)


def test_the_ticket_that_opens_the_browser_works_once():
    from starlette.requests import HTTPConnection as Request

    guard = Guard(None, 8000, 10)
    scope = {
        "type": "http",
        "headers": [(b"host", b"localhost:8000")],
        "query_string": f"token={guard.ticket()}".encode(),
    }
    assert guard._refusal(Request(scope)) is None
    assert guard._refusal(Request(scope))[1] == 403


def test_it_listens_on_the_loopback_address_alone(server):
    assert ask(server, "GET", "/", cookie(server)).status == 200
    sockets = psutil.Process(server.pid).net_connections()
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", server.port)]


def test_a_long_upload_is_refused_before_any_of_it_is_sent(server):
    response = ask(server, "POST", UPLOAD, cookie(server) | {"Content-Length": str(MAX_BYTES + 100_000)})
    assert response.status == 413 and b"past the limit" in response.body
    assert ask(server, "POST", UPLOAD, cookie(server) | {"Transfer-Encoding": "chunked"}).status == 411


def test_no_address_leads_to_a_file_beside_the_studies(server):
    (server.store.parent / "private.txt").write_text("not for the app")
    for start in ("/files/any", "/files", "/study", ""):
        for rest in (
            "../private.txt",
            "..%2Fprivate.txt",
            "%2e%2e/%2e%2e/private.txt",
            f"{server.store.parent}/private.txt",
        ):
            assert b"not for the app" not in ask(server, "GET", f"{start}/{rest}", cookie(server)).body


def test_a_port_that_is_taken_is_named(server, tmp_path):
    done = command("app", "--port", server.port, "--no-browser", "--folder", tmp_path)
    assert done.exit_code == 2 and f"--port {server.port} cannot be used" in done.output
