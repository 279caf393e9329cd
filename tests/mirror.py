"""A local server with the public data sets' files, in the layouts that their publishers use."""

import gzip
import hashlib
import io
import pickle
import struct
import tarfile
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from models.data import catalog, flowers
from models.data.public import PUBLIC


def cifar_files(train, test, **extra):
    """`train` and `test` are (images, labels), here and below."""
    fifths = zip(*(np.array_split(each, 5) for each in train), strict=True)
    batches = {"test_batch": test} | {f"data_batch_{n}": each for n, each in enumerate(fifths, 1)}
    members = {"batches.meta": {b"num_vis": 3072}}
    for name, (images, labels) in batches.items():
        planes = images.transpose(0, 3, 1, 2).reshape(-1, 3072)
        members[name] = {b"batch_label": name.encode(), b"data": planes, b"labels": labels.tolist(), **extra}
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            data = pickle.dumps(content, protocol=3)
            member = tarfile.TarInfo(f"cifar-10-batches-py/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return {"cifar-10-python.tar.gz": file.getvalue()}


def mnist_files(train, test):
    file = io.BytesIO()
    np.savez(file, x_train=train[0], y_train=train[1], x_test=test[0], y_test=test[1])
    return {"mnist.npz": file.getvalue()}


def fashion_files(train, test):
    def idx(array):
        header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
        return gzip.compress(header + array.astype("u1").tobytes(), 1)

    files = {}
    for prefix, (images, labels) in (("train", train), ("t10k", test)):
        files[f"{prefix}-images-idx3-ubyte.gz"] = idx(images)
        files[f"{prefix}-labels-idx1-ubyte.gz"] = idx(labels)
    return files


def flower_files():
    """The embedded photos under their paths, out of order, with a JPEG for each that the app leaves out."""
    photos, file = catalog.load("flowers").images, io.BytesIO()
    kept = {each.number: row for row, each in enumerate(flowers.credits())}
    contents, members = np.split(photos.files, photos.ends), {"LICENSE.txt": b""}
    Image.fromarray(photos[0]).save(jpeg := io.BytesIO(), "JPEG")
    for number in range(flowers.ARCHIVE_PHOTOS):
        if number in kept:
            path = flowers.credits()[kept[number]].path
            members[path] = contents[kept[number]].tobytes()
        else:
            members[f"{path}-{number:04}.jpg"] = jpeg.getvalue()
    with tarfile.open(fileobj=file, mode="w:gz", compresslevel=0) as archive:
        for path, data in reversed(members.items()):
            member = tarfile.TarInfo(f"flower_photos/{path}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return {"flower_photos.tgz": file.getvalue()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.fault
        self.server.asked.append(self.path)
        data = b"<html>Sign in</html>" if fault == "portal" else self.server.files[self.path[1:]]
        self.send_response(503 if fault == "busy" else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[:100] if fault in ("cut", "stall", "busy") else data)
        if fault == "stall":
            self.rfile.read()  # until the client gives up


@contextmanager
def serving(files):
    """Meanwhile the app downloads from here, and expects these files' hashes."""
    with pytest.MonkeyPatch.context() as patch, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        for name, public in PUBLIC.items():
            hashed = [replace(d, sha256=hashlib.sha256(files[d.name]).hexdigest()) for d in public.downloads]
            patch.setitem(PUBLIC, name, replace(public, downloads=hashed))
        server.files, server.fault, server.asked = files, None, []
        patch.setenv("OVERFITLAB_MIRROR", f"http://127.0.0.1:{server.server_port}")
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
