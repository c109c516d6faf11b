"""The matrices here are small, and BLAS's own threads stall on them whenever a core is busy."""

from threadpoolctl import threadpool_limits


def use_one_blas_thread() -> None:
    """For a whole process. Large tables are shared among the cores by chunks of rows instead."""
    threadpool_limits(1, user_api="blas")
