"""A real directory (OpenLDAP) and a real OpenID Connect provider (Glewlwyd), from Debian's packages, on loopback."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from joserfc.jwk import RSAKey

from tests.support.services import Process, free_port, listening

PASSWORD = "university pässword"
PEOPLE = ("ali", "vali", "root")
BASE = "dc=example,dc=edu"


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(f"this test needs {name}")


@contextmanager
def directory(folder):
    """Yields Hakam's settings for it. Only a bound reader may search, and “guest” is outside the filter."""
    port = free_port()
    schemas = "".join(f"include /etc/ldap/schema/{name}.schema\n" for name in ("core", "cosine", "inetorgperson"))
    (config := folder / "slapd.conf").write_text(
        f"{schemas}modulepath /usr/lib/ldap\nmoduleload back_mdb\nallow bind_anon_dn\n"
        f'database mdb\nsuffix "{BASE}"\ndirectory {folder}\naccess to * by users read by anonymous auth\n'
    )
    entries = f"dn: {BASE}\nobjectClass: domain\ndc: example\n\n" + "".join(
        f"dn: uid={name},{BASE}\nobjectClass: inetOrgPerson\nuid: {name}\ncn: {name}\nmail: {name}@example.edu\n"
        f"sn: {'Student' if name in PEOPLE else 'Other'}\nuserPassword: {PASSWORD}\n\n"
        for name in (*PEOPLE, "reader", "guest")
    )
    subprocess.run([program("slapadd"), "-f", config], input=entries.encode(), check=True, capture_output=True)
    url = f"ldap://127.0.0.1:{port}"
    with Process([program("slapd"), "-f", config, "-h", url, "-d", "0"], folder / "log", lambda: listening(port)):
        yield {
            "LDAP_URL": url,
            "LDAP_BASE": BASE,
            "LDAP_BIND_DN": f"uid=reader,{BASE}",
            "LDAP_BIND_PASSWORD": PASSWORD,
            "LDAP_FILTER": "(sn=Student)",
        }


class Provider:
    def __init__(self, port):
        self.api = f"http://127.0.0.1:{port}/api"
        self.settings = {"OIDC_ISSUER": f"{self.api}/oidc", "OIDC_CLIENT_ID": "hakam", "OIDC_CLIENT_SECRET": "secret"}

    def _session(self, name, password):
        session = requests.Session()
        session.trust_env = False
        session.post(f"{self.api}/auth/", json={"username": name, "password": password}).raise_for_status()
        return session

    def set_up(self, return_address):
        key, scopes = RSAKey.generate_key(2048), ["openid", "email", "profile"]
        plugin = {
            "iss": self.settings["OIDC_ISSUER"],
            "jwks-private": json.dumps({"keys": [key.as_dict(private=True, kid="1", alg="RS256")]}),
            "default-kid": "1",
            **{f"{name}-duration": 600 for name in ("access-token", "refresh-token", "code")},
            **{
                f"auth-type-{name}-enabled": name == "code" for name in ("code", "token", "id-token", "none", "refresh")
            },
            **dict.fromkeys(["pkce-allowed", "pkce-required", "jwks-show"], True),
            "email-claim": "mandatory",
            "claims": [
                {"name": "preferred_username", "user-property": "username", "type": "string", "mandatory": True}
            ],
        }
        client = {
            "client_id": "hakam",
            "password": "secret",
            "confidential": True,
            "redirect_uri": [return_address],
            "authorization_type": ["code"],
            "token_endpoint_auth_method": ["client_secret_basic"],
            "scope": [],
        }
        admin = self._session("admin", "password")
        for path, body in [
            *(("scope", {"name": name, "password_required": True}) for name in scopes[1:]),
            ("mod/plugin", {"module": "oidc", "name": "oidc", "display_name": "OIDC", "parameters": plugin}),
            ("client", client),
            *(
                ("user", {"username": name, "password": PASSWORD, "email": f"{name}@example.edu", "scope": scopes})
                for name in PEOPLE
            ),
        ]:
            reply = admin.post(f"{self.api}/{path}/", json=body)
            assert reply.ok, (path, reply.text)

    def sign_in(self, name, address):
        """What its pages do in a browser. Gives the values that it sends back to Hakam."""
        session = self._session(name, PASSWORD)
        session.put(f"{self.api}/auth/grant/hakam", json={"scope": "openid email profile"}).raise_for_status()
        back = session.get(f"{address}&g_continue", allow_redirects=False).headers["Location"]
        return parse_qs(urlsplit(back).query)


@contextmanager
def provider(folder, return_address):
    port, command = free_port(), program("glewlwyd")
    with closing(sqlite3.connect(folder / "provider.db")) as database:
        database.executescript(Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3").read_text())
    modules = {"user": "user", "client": "client", "user_auth_scheme": "scheme", "plugin": "plugin"}
    (config := folder / "provider.conf").write_text(
        f'port={port}\nbind_address="127.0.0.1"\nexternal_url="http://127.0.0.1:{port}"\nlogin_url="login.html"\n'
        'api_prefix="api"\nlog_mode="console"\ncookie_secure=0\nadmin_scope="g_admin"\nprofile_scope="g_profile"\n'
        + "".join(f'{name}_module_path="/usr/lib/glewlwyd/{path}"\n' for name, path in modules.items())
        + f'user_middleware_module_path="{folder}/none"\nhash_algorithm="SHA512"\n'
        + f'database={{type="sqlite3"\npath="{folder}/provider.db"}};\n'
    )
    (folder / "none").mkdir()
    with Process([command, "-c", config], folder / "log", lambda: listening(port)):
        made = Provider(port)
        made.set_up(return_address)
        yield made
