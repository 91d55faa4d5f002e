! Faulty programs. `test_faults.py` has what to expect of each; a comment marks the lines.
module faults
  implicit none
  integer, parameter :: size = 48
contains
  subroutine not_present(w, a)
    real(8) :: w(size), a(size)
    integer :: i
    !$acc data copyin(a) ! not_present: other
    !$acc parallel loop present(w) ! not_present: fault
    do i = 1, size
      w(i) = 2 * w(i)
    end do
    !$acc end data
  end subroutine

  subroutine partly_present(a)
    real(8) :: a(size)
    !$acc enter data copyin(a(:32)) ! partly_present: other
    !$acc enter data copyin(a) ! partly_present: fault
  end subroutine

  subroutine pointer(b)
    type holder
      real(8), pointer :: p(:)
    end type
    real(8), target :: b(size)
    type(holder) :: s(2)
    integer :: i
    s(1)%p => b
    s(2)%p => b
    !$acc parallel loop copyin(s)
    do i = 1, 2
      s(i)%p(i) = i ! pointer: fault
    end do
  end subroutine

  subroutine position(a, b)
    real(8) :: a(size), b(size), m
    integer :: i, j
    m = 100
    j = 0
    a = -a
    !$acc parallel loop copyin(a) reduction(min:m)
    do i = 1, size
      if (a(i) < m) then
        m = a(i)
        j = i ! position: fault, other
      end if
    end do
    b(1) = j + m
  end subroutine

  subroutine carried(a, b)
    real(8) :: a(size), b(size), s
    integer :: i
    s = 0
    !$acc parallel loop copyin(a) copyout(b)
    do i = 1, size
      s = s * 0.5 + a(i) + 1 ! carried: fault, other
      b(i) = s
    end do
  end subroutine

  subroutine lost_flag(a, b)
    real(8) :: a(size), b(size)
    logical :: found
    integer :: i
    found = .false.
    !$acc parallel loop copyin(a) ! lost_flag: fault
    do i = 1, size
      if (a(i) > 5) found = .true. ! lost_flag: other
    end do
    b(1) = merge(1, 0, found)
  end subroutine

  subroutine update(v)
    real(8) :: v(size)
    integer :: i, j, k(size)
    k = 8
    !$acc parallel loop copy(v)
    do i = 1, size
      j = k(i)
      v(j) = v(j) + 1 ! update: fault, other
      v(i) = v(i) + 1
    end do
  end subroutine

  subroutine scratch(a, b)
    real(8) :: a(size), b(size), w(4)
    integer :: i, k
    !$acc parallel loop copyin(a) copyout(b)
    do i = 1, size
      do k = 1, 4
        w(k) = a(i) * k ! scratch: fault
      end do
      b(i) = w(1) + w(4) ! scratch: other
    end do
  end subroutine

  subroutine dependence(a)
    real(8) :: a(size)
    integer :: i
    !$acc parallel loop copy(a)
    do i = 2, size
      a(i) = a(i - 1) + 1 ! dependence: fault, other
    end do
  end subroutine

  subroutine copied(a, b)
    real(8) :: a(*), b(size)
    integer :: i
    !$acc parallel loop present(a(1:1)) copyout(b)
    do i = 1, size
      b(i) = a(i) ! stale_array, uninitialized, section: fault
    end do
  end subroutine

  subroutine stale_array(a, b)
    real(8) :: a(size), b(size)
    !$acc data copyin(a) ! stale_array: other
    a(6) = -1
    call copied(a, b)
    !$acc end data
  end subroutine

  subroutine stale_bound(b)
    real(8) :: b(size)
    integer :: i, n
    n = 8
    !$acc data copyin(n) ! stale_bound: other
    n = 16
    !$acc parallel loop copy(b)
    do i = 1, size
      if (i <= n) b(i) = 1 ! stale_bound: fault
    end do
    !$acc end data
  end subroutine

  subroutine uninitialized(a, b)
    real(8) :: a(size), b(size)
    !$acc data create(a) ! uninitialized: other
    call copied(a, b)
    !$acc end data
  end subroutine

  subroutine section(a, b)
    real(8) :: a(size), b(size)
    !$acc data copyin(a(:32)) ! section: other
    call copied(a, b)
    !$acc end data
  end subroutine

  subroutine incremented(a)
    real(8) :: a(size)
    integer :: i
    !$acc parallel loop present(a)
    do i = 1, size
      a(i) = a(i) + 1 ! mapped_twice, no_copyout: other
    end do
  end subroutine

  subroutine mapped_twice(a)
    real(8) :: a(size)
    !$acc enter data copyin(a)
    !$acc enter data copyin(a)
    call incremented(a)
    !$acc exit data copyout(a)
    !$acc exit data delete(a) ! mapped_twice: fault
  end subroutine

  subroutine no_copyout(a)
    real(8) :: a(size)
    !$acc data copyin(a) ! no_copyout: fault
    call incremented(a)
    !$acc end data
  end subroutine

  subroutine two_queues(a, b)
    real(8) :: a(size), b(size)
    integer :: i
    !$acc data copy(a, b)
    !$acc parallel loop async(1)
    do i = 1, size
      a(i) = 2 * i + 1 ! two_queues: other
    end do
    !$acc parallel loop async(2)
    do i = 1, size
      b(i) = a(i) ! two_queues: fault
    end do
    !$acc wait
    !$acc end data
  end subroutine

  subroutine unmapped_early(a, b)
    real(8) :: a(size), b(size)
    integer :: i
    !$acc data copyout(b)
    !$acc enter data copyin(a)
    !$acc parallel loop present(a) async(1)
    do i = 1, size
      b(i) = a(i) ! unmapped_early: other
    end do
    !$acc exit data delete(a) async(2) ! unmapped_early: fault
    !$acc wait
    !$acc end data
  end subroutine
end module

program main
  use faults
  implicit none
  real(8) :: a(size), b(size)
  character(20) :: name
  integer :: i
  a = [(i - 1, i = 1, size)]
  b = 0
  call get_command_argument(1, name)
  if (name == 'not_present') call not_present(a, b)
  if (name == 'partly_present') call partly_present(a)
  if (name == 'pointer') call pointer(b)
  if (name == 'position') call position(a, b)
  if (name == 'carried') call carried(a, b)
  if (name == 'lost_flag') call lost_flag(a, b)
  if (name == 'update') call update(a)
  if (name == 'scratch') call scratch(a, b)
  if (name == 'dependence') call dependence(a)
  if (name == 'stale_array') call stale_array(a, b)
  if (name == 'stale_bound') call stale_bound(b)
  if (name == 'uninitialized') call uninitialized(a, b)
  if (name == 'section') call section(a, b)
  if (name == 'mapped_twice') call mapped_twice(a)
  if (name == 'no_copyout') call no_copyout(a)
  if (name == 'two_queues') call two_queues(a, b)
  if (name == 'unmapped_early') call unmapped_early(a, b)
end program
