"""Prints the GPU code in an object or a library, as in "ptx_80 sm_80 sm_90"."""

import re
import struct
import sys
from pathlib import Path

FAT_BINARY = struct.pack("<IHH", 0xBA55ED50, 1, 16)  # its magic, version and header size
KINDS = {1: "ptx", 2: "sm"}

data = Path(sys.argv[1]).read_bytes()
found = set()
for header in re.finditer(re.escape(FAT_BINARY), data):
    at = header.start() + 16
    end = at + struct.unpack_from("<Q", data, header.end())[0]
    while at < end:
        kind, _, header_bytes, code_bytes, capability = struct.unpack_from("<HHIQ12xI", data, at)
        found.add((KINDS[kind], capability))
        at += header_bytes + code_bytes
print(*(f"{kind}_{capability}" for kind, capability in sorted(found)))
