"""The exceptions of the public interface."""


class Error(Exception):
    """The base of every exception that pragmacc defines."""


class CompileError(Error):
    """The program cannot be compiled. The text names the user's file and line."""


class DeviceError(Error):
    """A device cannot run, or failed while running."""


class DataError(Error):
    """A data clause cannot be honoured: not present, partly present or out of memory."""


class CheckError(Error):
    """A simulated device found a fault in the program."""
