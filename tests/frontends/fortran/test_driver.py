"""What `pragmacc fc` refuses and how, and the `openacc` module."""

import sys
from pathlib import Path

import pytest
from building import output_of, run
from upstream import require


def write(statement, declarations=""):
    """The statement is on line 8."""
    Path("p.f90").write_text(
        f"""program p
  integer :: i, a(4)
  {declarations}
  a = 0
  !$acc parallel loop
  do i = 1, 4
    a(i) = i
    {statement}
  end do
  print '(i0)', sum(a)
end program
"""
    )


@pytest.mark.parametrize(
    ("declarations", "statement", "reason"),
    [
        ("", "print *, i", "input or output"),
        ("character(9) :: s = 'abc'", "a(i) = len_trim(s(i:) // s)", "character operations"),
        ("real, allocatable :: x(:)", "allocate (x(i))", "'allocate'"),
    ],
)
def test_an_error_at_the_line(declarations, statement, reason, try_fc):
    write(statement, declarations)
    outcome = try_fc("p.f90")
    assert outcome.status == 1 and not Path("a.out").exists()
    assert "p.f90:8:" in outcome.err and reason in outcome.err


def test_default_none(try_fc):
    Path("p.f90").write_text("i = 1\n!$acc serial default(none)\nj = i\n!$acc end serial\nend")
    outcome = try_fc("p.f90")
    assert outcome.status == 1 and "p.f90:3:" in outcome.err and "'i'" in outcome.err


def test_what_a_procedure_leaves_on_the_device_ends_with_its_variable(fc):
    Path("p.f90").write_text(
        """subroutine total(value)
  integer :: value, a(4), large(3000000)
  a = value
  large = 1
  !$acc enter data copyin(a)
  !$acc serial present(a) copyout(value)
  value = sum(a) + large(3000000)
  !$acc end serial
end
do i = 1, 2
  j = i
  call total(j)
  print *, j
end do
end
"""
    )
    fc("-acc=sim", "p.f90")
    assert output_of("./a.out").split() == ["5", "9"]


def test_serial_fallback(try_fc):
    write("print '(i0)', i")
    outcome = try_fc("--serial-fallback", "-acc=multicore,sim", "p.f90")
    assert outcome.status == 0 and "p.f90:8:" in outcome.err and "warning" in outcome.err
    assert output_of("./a.out", device="multicore").split() == ["1", "2", "3", "4", "10"]
    separate = run("./a.out", device="sim")
    assert separate.status == 1 and "needs shared memory" in separate.err


def test_run():
    require("flang-22")
    program = Path(__file__).parents[2] / "programs" / "fortran" / "scalars.f90"
    assert output_of(sys.executable, "-m", "pragmacc", "run", program, "--device", "sim")


@pytest.mark.parametrize("flang", ["no-such-flang", "gcc"])
def test_without_flang(flang, try_fc, monkeypatch):
    monkeypatch.setenv("PRAGMACC_FLANG", flang)
    write("")
    outcome = try_fc("p.f90")
    assert outcome.status == 1 and "apt install flang-22" in outcome.err


@pytest.mark.parametrize("access", ["use openacc", "include 'openacc_lib.h'"])
def test_the_runtime_routines(access, fc):
    Path("p.f90").write_text(
        f"""program p
  {access}
  integer :: i, a(3, 2)
  logical :: there
  a = 1
  print *, acc_is_present(a), acc_get_device_type() == acc_device_nvidia
  call acc_copyin(a)
  print *, acc_is_present(a(:, 2)), acc_is_present(a(1, 1), 28)
  !$acc serial present(a) copyout(there) async(3)
  a = 5
  there = acc_on_device(acc_device_nvidia)
  !$acc end serial
  call acc_wait(3)
  call acc_update_self(a(:, 1))
  print *, sum(a), there, acc_async_test_all()
  call acc_copyout_finalize(a)
  print *, sum(a), acc_is_present(a)
end program
"""
    )
    fc("-acc=sim", "p.f90")
    assert " ".join(output_of("./a.out").split()) == "F T T F 18 T T 30 F"
