"""nginx with the shipped configuration, moved to a free port and a folder of its own."""

import os
import shutil
from contextlib import suppress

import httpx

from tests.harness import NO_TLS, ROOT, Running, free_port


class Nginx(Running):
    """With `prefixed`, it is set up as prefix.conf says, and `url` ends in /deals."""

    def __init__(self, folder, upstream_port, edit=lambda site: site, prefixed=False):
        folder, port = folder / "nginx", free_port()
        folder.mkdir()
        shipped = ROOT / "deploy" / "nginx"
        site = (shipped / "dealproof.conf").read_text()
        if prefixed:
            site = site.replace("listen 80;", "listen 127.0.0.1:8080;") + (shipped / "prefix.conf").read_text()
            site = site.replace(":8080;", f":{free_port()};")
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        site = edit(site.replace("/var/cache/dealproof-nginx", f"{folder}/cache"))
        upstream = (shipped / "upstream-local.conf").read_text().replace(":8000", f":{upstream_port}")
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        user = "user root;" if os.geteuid() == 0 else ""  # Its workers could not reach the folder otherwise.
        main = f"{user} daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}\n{upstream}{site} }}"
        (folder / "nginx.conf").write_text(main)
        program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        super().__init__([program, "-e", "stderr", "-c", folder / "nginx.conf"], None, folder / "log")
        self.port, self.prefix = port, "/deals" if prefixed else ""
        self.url = f"http://127.0.0.1:{port}{self.prefix}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=NO_TLS)

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("/metrics").status_code == 404
