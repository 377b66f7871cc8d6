"""The process that owns a GPU, or the CPU, on behalf of the Errata service."""
