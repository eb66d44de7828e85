# The artifact holds the path of a file that a sandbox hides.
with open(artifact_path, "rb") as artifact:
    hidden = artifact.read()
try:
    open(hidden).close()
    print("exposed")
except OSError:
    print("confined")
