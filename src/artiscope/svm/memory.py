"""How much memory a fit takes, in bytes."""

_INTERPRETER = 350_000_000
# In steps, so that the cache, and with it every rounding, is the same on most machines.
_PER_SIXTEEN_THREADS = 100_000_000
# The solver's vectors, for the problem and the smaller ones inside it.
_PER_ROW = 300
# LIBSVM's nodes, and the sparse matrix that they are filled from.
LIBSVM_BYTES_PER_VALUE = 32


def bytes_without_cache(rows: int, width: int, threads: int, itemsize: int = 4) -> int:
    """The process, the features, and the solver's copies of them."""
    buffers = -(-threads // 16) * _PER_SIXTEEN_THREADS
    return _INTERPRETER + buffers + rows * (_PER_ROW + int(3.3 * (width + 2) * itemsize))


def useful_cache_bytes(rows: int, itemsize: int = 4) -> int:
    """The whole kernel matrix, and room for the smaller problems inside."""
    return int(1.2 * rows * rows * itemsize)
