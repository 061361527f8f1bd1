import socket
import ssl
import threading
from http.server import HTTPServer

import certifi
import pytest
import trustme

from engine.archive import frus
from engine.errors import InputError


def download(volume, folder, on_progress=lambda *_: None):
    return frus.download_volumes(frus.volume_ids(volume), folder, on_progress)


def test_a_volume_is_fetched_once_with_progress(frus_server, tmp_path):
    steps = []
    (path,) = download("lebanon", tmp_path, lambda *step: steps.append(step))
    asked = len(frus_server.asked)
    assert steps[-1] == ("frus1958-60v11", path.stat().st_size, path.stat().st_size)
    assert download("frus1958-60v11.xml", tmp_path) == [path]
    assert len(frus_server.asked) == asked


@pytest.mark.parametrize(
    ("volume", "said"),
    [
        ("frus1900v99", "no volume"),
        ("frus1900silent", "offline"),
        ("frus1900page", "not a whole volume"),
        ("../frus1900", "not a volume's id"),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing(frus_server, tmp_path, monkeypatch, volume, said):
    monkeypatch.setattr(frus, "SILENCE_SECONDS", 0.3)
    with pytest.raises(InputError, match=said):
        download(volume, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_offline(frus_server, tmp_path, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CAPSULE_FRUS_URL", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        with pytest.raises(InputError, match="offline"):
            download("lebanon", tmp_path)


def test_a_certificate_is_checked_against_certifis_roots(frus_server, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), frus_server.RequestHandlerClass) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("CAPSULE_FRUS_URL", f"https://127.0.0.1:{server.server_port}")
        try:
            with pytest.raises(InputError, match="certificate could not be verified"):
                download("lebanon", tmp_path)
            authority.cert_pem.write_to_path(tmp_path / "roots.pem")
            monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "roots.pem"))
            assert download("lebanon", tmp_path)[0].read_bytes().endswith(b"</TEI>")
        finally:
            server.shutdown()


def test_the_command_prints_the_paths(frus_server, capsule, tmp_path):
    done = capsule("download", "frus1958-60v11", "--to", tmp_path)
    assert done.stdout.split("\n")[0] == str(tmp_path / "frus1958-60v11.xml")
