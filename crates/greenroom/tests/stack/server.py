"""A stand-in service: `server.py PORT [HOST]`. It answers with the file that the path names, and `/` with `{}`."""

import socket
import socketserver
import sys
from pathlib import Path


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        request = self.rfile.readline().split()
        if not request:
            return
        while self.rfile.readline().strip():
            pass
        name = request[1].decode().lstrip("/")
        with open("requests", "a") as requests:
            print(name, file=requests)
        body = Path(name).read_bytes() if name else b"{}"
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + body)


host = sys.argv[2] if len(sys.argv) > 2 else "127.0.0.1"
socketserver.TCPServer.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
socketserver.TCPServer.allow_reuse_address = True
socketserver.TCPServer((host, int(sys.argv[1])), Handler).serve_forever()
