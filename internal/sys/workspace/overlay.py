"""Makes a virtual environment in sys.argv[1] that sees this interpreter's packages, and installs only into itself."""
import os
import shlex
import sys
import sysconfig
import venv
from importlib import metadata

dest = sys.argv[1]
venv.EnvBuilder(symlinks=True).create(dest)

scheme = "venv" if "venv" in sysconfig.get_scheme_names() else "posix_prefix"
own = sysconfig.get_path("purelib", scheme, vars={"base": dest, "platbase": dest})
outer = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
# These files are read in the order of their names, and what is installed here must come first.
with open(os.path.join(own, "zzz_tare.pth"), "w") as pth:
    for path in outer:
        pth.write(f"import site; site.addsitedir({path!a})\n")

# The installed commands, such as pip and pytest, name the outer interpreter in their first line.
python = shlex.quote(os.path.join(dest, "bin", "python"))
for distribution in metadata.distributions(path=outer):
    for entry in distribution.entry_points:
        launcher = os.path.join(dest, "bin", os.path.basename(entry.name))
        if entry.group != "console_scripts" or os.path.lexists(launcher):
            continue
        with open(launcher, "w") as script:
            script.write(
                f"#!/bin/sh\n'''exec' {python} \"$0\" \"$@\"\n' '''\n"
                "import sys\n"
                f"from {entry.module} import {entry.attr.split('.')[0]}\n"
                "if __name__ == '__main__':\n"
                f"    sys.exit({entry.attr}())\n"
            )
        os.chmod(launcher, 0o755)
