"""Python runs this at start-up, which lets the processes that a test starts mark lines too."""

import os
import sys

# Tests may start any Python, so this file keeps to what the oldest can parse.
if sys.version_info >= (3, 9) and os.path.exists(os.environ.get("TESTSIFT_MARKS", "")):
    import testsift_lines

    if testsift_lines.SUPPORTED:
        testsift_lines.start()

# This file hides the installation's own, which must still run.
search_path, this_module = sys.path[:], sys.modules.pop(__name__)
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = this_module
finally:
    sys.path[:] = search_path
