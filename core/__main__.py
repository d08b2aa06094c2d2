"""`python -m takecut`"""

import sys

from .cli import main

sys.exit(main())
