"""Failures that a client is told about."""


class RunnerError(Exception):
    """The message names the cause and the remedy; the code is for programs."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def invalid_request(message: str) -> RunnerError:
    return RunnerError(400, "invalid_request", message)


def unusable_model(message: str) -> RunnerError:
    return RunnerError(422, "unusable_model", message)


def not_finite() -> RunnerError:
    return unusable_model("The model's output is not finite. Check its weights.")


def model_failed(code: str, cause: str) -> RunnerError:
    message = f"The model failed on this request ({cause}). The runner's log has the details."
    return RunnerError(500, code, message)


def out_of_memory(subject: str) -> RunnerError:
    return RunnerError(
        503,
        "out_of_memory",
        f"The runner has too little memory for {subject}. "
        "Free some, or use bfloat16, a smaller model or a shorter prompt.",
    )


def summary(error: BaseException) -> str:
    """A library's complaint, short enough to quote in a message."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:300]}"
