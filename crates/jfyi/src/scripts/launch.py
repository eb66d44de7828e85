# Takes on the limits, then runs the script. Arguments: script, artifact, memory, file size, tasks.
import os, site, sys


def limit(name, value):
    try:
        import resource

        kind = getattr(resource, name)
        hard = resource.getrlimit(kind)[1]
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (value, value))
    except (ImportError, ValueError, OSError):
        # Windows has no such limits, and macOS none on memory.
        if sys.platform == "linux":
            raise


script, artifact, memory, file_size, tasks = sys.argv[1:]
limit("RLIMIT_AS", int(memory))
limit("RLIMIT_FSIZE", int(file_size))
limit("RLIMIT_NOFILE", 64)
limit("RLIMIT_CORE", 0)
if int(tasks):
    limit("RLIMIT_NPROC", int(tasks))

os.environ["TMPDIR"] = os.getcwd()
site.setquit()
sys.argv = [script]
sys.stdout.reconfigure(line_buffering=True)
main = sys.modules["__main__"] = type(sys)("__main__")
main.artifact_path = artifact
try:
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec")
    exec(code, vars(main))
except Exception as error:
    import traceback

    traceback.print_exception(type(error), error, error.__traceback__.tb_next)
    sys.exit(1)
