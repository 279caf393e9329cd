"""How much an import may bring. The limits on one picture are in `pictures`."""

MAX_FILES = 500_000
MAX_DEPTH = 200  # folders within folders
MAX_CLASSES = 1_000
MAX_UNPACKED_BYTES = 100_000_000_000
MAX_UNPACKED_UPLOAD_BYTES = 1_000_000_000
MAX_EXPANSION = 200  # of a zip that unpacks to more than an upload may
MAX_ARRAY_BYTES = 2_000_000_000  # of an .npz's arrays, and of a collection's pixels at the chosen size
GUEST_BYTES = 200_000_000  # all the collections of one guest
GUEST_COLLECTIONS = 20
SMALLEST_SIDE, LARGEST_SIDE = 28, 128


def show_bytes(count: float) -> str:
    return f"{count / 1e9:.3g} GB" if count >= 999.5e6 else f"{count / 1e6:.3g} MB"
