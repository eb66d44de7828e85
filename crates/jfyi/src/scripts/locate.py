# Prints the files that make up this interpreter, as JSON.
import glob, json, os, re, subprocess, sys

executable = os.path.realpath(sys.executable)
modules = [os.path.realpath(path) for path in sys.path if path and os.path.exists(path)]
packages = [path for folder in modules for path in glob.glob(glob.escape(folder) + "/*-packages")]
libraries = set()
if sys.platform == "linux":
    extensions = [path for folder in modules for path in glob.glob(glob.escape(folder) + "/*.so")]
    for binary in [executable] + extensions:
        listing = subprocess.run(["ldd", binary], capture_output=True, text=True).stdout
        # The loader is listed under the path that the executable asks for, before any arrow.
        for line in re.findall(r"^\s*(.*) \(0x", listing, re.MULTILINE):
            libraries.update(os.path.normpath(path) for path in line.split(" => ") if path[:1] == "/")
elif sys.platform == "darwin":
    libraries.add(os.path.realpath(sys.base_prefix))

json.dump(
    {
        "executable": executable,
        "modules": modules,
        "packages": [path for path in packages if not os.path.islink(path)],
        "libraries": sorted(libraries),
    },
    sys.stdout,
)
