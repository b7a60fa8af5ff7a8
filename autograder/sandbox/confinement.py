"""Confine a process with the kernel's own mechanisms: Landlock for files, seccomp for everything else.

Neither needs root or namespaces. docs/sandbox.md states what they promise.
"""

import ctypes
import errno
import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import SandboxError

_SYSTEM = """
    /usr/lib /usr/lib64 /usr/local/lib /lib /lib64 /usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo
    /usr/share/locale /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/random /dev/zero
    /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""

# Everything else fails with EPERM. In particular nothing here opens a socket, starts a program or a
# process, signals or traces one, or changes a limit, an owner or an identity.
_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
    fdatasync fadvise64 sendfile umask listxattr llistxattr flistxattr
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getrlimit getrusage uname sysinfo getrandom
    pipe pipe2 poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getsockname getpeername getsockopt recvfrom sendto shutdown wait4
"""
# Landlock does not guard a file's mode or times. Copying a file sets both, so these succeed and do nothing.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat"
# The C library falls back from these to older calls, whose flags a filter can see.
_ABSENT = "clone3 openat2"
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2


class _FilterProgram(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


@dataclass(frozen=True)
class Confinement:
    files: bool = False
    """Landlock."""
    calls: bool = False
    """seccomp."""
    user: int | None = None
    """The user that children become. Only root can ask for one."""


class CannotConfine(SandboxError):
    pass


def required() -> Confinement:
    if reason := unavailable():
        raise CannotConfine(
            f"Student code cannot be confined here: {reason}. Grade on Linux, or use `autograder grade --no-sandbox`, "
            "which lets the submissions read and change whatever you can, the key included."
        )
    return Confinement(files=True, calls=True)


def unavailable() -> str | None:
    """Why this machine cannot confine student code, or None if it can."""
    return landlock_unavailable() or seccomp_unavailable()


def landlock_unavailable() -> str | None:
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return "this kernel has no Landlock (Linux 5.13 or later), or it is switched off"
    return None


def seccomp_unavailable() -> str | None:
    try:
        import pyseccomp
    except (ImportError, RuntimeError, OSError):
        return "libseccomp is not installed (on Debian and Ubuntu: apt install libseccomp2)"
    return None if pyseccomp.get_api() > 1 else "this kernel has no seccomp filters"


def library_folders() -> list[Path]:
    """Where Python, its packages and the system's libraries are. A virtual environment's parent is not."""
    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += [*site.getsitepackages(), *_SYSTEM.split(), f"{sys.base_prefix}/lib", f"{sys.base_prefix}/share/zoneinfo"]
    paths += [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return _outermost(Path(path).resolve() for path in paths if os.path.exists(path))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    distinct = set(paths)
    return sorted(path for path in distinct if distinct.isdisjoint(path.parents))


def restrict_server(libraries: list[Path], hidden: list[Path], root: Path) -> None:
    """Shut out what is secret even though it lies among the libraries, such as keys from our own wheel.

    That takes a rule for each of their neighbours, so it is done once, in the process that forks.
    """
    from py_landlock import AccessFs, Landlock

    installs = ("autograder", "*-packages/autograder", "python*/*-packages/autograder")
    hidden = hidden + [copy for folder in libraries for pattern in installs for copy in folder.glob(pattern)]
    rules = Landlock(strict=False).add_path_rule(*filter(Path.is_dir, libraries), access=AccessFs.READ_DIR)
    _apply(rules, [Path("/proc"), *(path for folder in libraries for path in _around(folder, hidden))], root)


def restrict_files(libraries: list[Path], scratch: Path) -> None:
    from py_landlock import Landlock

    own = [Path(f"/proc/self/{name}") for name in ("maps", "stat", "statm", "status")]  # scikit-learn looks
    _apply(Landlock(strict=False), libraries + own, scratch)


def _around(path: Path, hidden: list[Path]) -> Iterator[Path]:
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, inside)


def _apply(rules: Any, readable: list[Path], writable: Path) -> None:
    from py_landlock import AccessFs

    for path in readable:
        if path.exists():
            rules.add_path_rule(path, access=AccessFs.READ_FILE | (AccessFs.READ_DIR if path.is_dir() else 0))
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    rules.allow_read_write(writable).add_path_rule(writable, access=AccessFs.REFER).apply()


def system_call_filter() -> Callable[[], None]:
    """Compiles the filter once, which takes milliseconds, and returns what each child calls to load it."""
    import fcntl
    import socket
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for names, action in ((_ALLOWED, ALLOW), (_IGNORED, ERRNO(0)), (_ABSENT, ERRNO(errno.ENOSYS))):
        for name in names.split():
            try:
                rules.add_rule(action, name)
            except OSError:  # a call newer than this libseccomp stays refused
                continue
    # Before Linux 6.2, Landlock lets a file that may only be read be opened with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # asyncio wakes itself through a connected pair, which can reach nothing else.
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for command in ["DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK"]:
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for request in ["TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX"]:
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, request)))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        code = file.read()
    program, prctl = _FilterProgram(len(code) // 8, code), ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def load() -> None:
        address = ctypes.addressof(program)
        if prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, address, 0, 0):
            raise OSError(ctypes.get_errno(), "The seccomp filter could not be loaded")

    return load


def become(user: int, processes: int) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def limit_resources(address_space: int, file_size: int) -> None:
    import resource

    wanted = {
        resource.RLIMIT_AS: address_space,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_NOFILE: 512,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in wanted.items():
        hard = resource.getrlimit(kind)[1]
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (limit, limit))
