! Structures: their components as variables, deep copies, attach and detach.
module grids
  implicit none
  type point
    real :: x, v(3)
    integer(1) :: tag
    complex(8) :: z
  end type
  type field
    integer :: n
    real(8) :: weight
    real(8), allocatable :: u(:)
    real(8), pointer :: view(:) => null()
  contains
    procedure :: relax
  end type
  type, extends(field) :: labelled
    integer :: label = 7
  end type
  type domain
    type(field), allocatable :: blocks(:)
  end type
contains
  subroutine relax(this)
    class(field), intent(inout) :: this
    integer :: i
    !$acc parallel loop
    do i = 1, this%n
      this%u(i) = this%u(i) * this%weight + i
    end do
  end subroutine

  real(8) function last_of(f)
    !$acc routine seq
    type(field), intent(in) :: f
    last_of = f%u(ubound(f%u, 1)) + f%n
  end function

  type(point) function moved(p, by)
    !$acc routine seq
    type(point), intent(in) :: p
    real, value :: by
    moved = p
    moved%v = p%v + by
  end function
end module

program derived_types
  use grids
  implicit none
  type(point) :: points(50), own
  type(labelled) :: f
  type(domain) :: d
  real(8), target :: first(8), second(0:11)
  real(8) :: lasts(3)
  integer :: i, k

  points = [(point(i, [1, 2, i], mod(i, 5), cmplx(i, -i, 8)), i = 1, 50)]
  !$acc parallel loop private(own) copy(points)
  do i = 1, 50
    own = moved(points(i), 0.5)
    own%x = sum(own%v) + own%tag
    own%z%im = i
    points(i) = own
  end do
  !$acc kernels
  points(2:50:2)%x = -points(2:50:2)%v(3)
  !$acc end kernels
  print *, sum(points%x), sum(points%z), points(49)

  f%n = 20
  f%weight = 0.5
  allocate (f%u(20), source=4d0)
  call f%relax()
  !$acc data copyin(f) copy(f%u)
  call f%relax()
  !$acc end data
  print *, sum(f%u)

  allocate (d%blocks(3))
  !$acc enter data copyin(d, d%blocks)
  do k = 1, 3
    allocate (d%blocks(k)%u(k:10 * k), source=1d0 * k)
    d%blocks(k)%n = k
    !$acc update device(d%blocks(k)%n)
    !$acc enter data copyin(d%blocks(k)%u)
  end do
  !$acc parallel loop gang present(d) copyout(lasts)
  do k = 1, 3
    !$acc loop vector
    do i = k, 10 * k
      d%blocks(k)%u(i) = d%blocks(k)%u(i) + i
    end do
    lasts(k) = last_of(d%blocks(k))
  end do
  do k = 1, 3
    !$acc parallel loop
    do i = k, 10 * k
      d%blocks(k)%u(i) = 2 * d%blocks(k)%u(i)
    end do
    !$acc exit data copyout(d%blocks(k)%u)
  end do
  print *, lasts, (sum(d%blocks(k)%u), k = 1, 3)

  first = 1
  second = 2
  d%blocks(1)%view => first
  d%blocks(2)%view => second(1:9:2)
  !$acc data copy(first, second)
  do k = 1, 2
    !$acc enter data attach(d%blocks(k)%view)
  end do
  !$acc parallel loop present(d)
  do k = 1, 3
    if (associated(d%blocks(k)%view)) d%blocks(k)%view = 10 * k + size(d%blocks(k)%view)
  end do
  do k = 1, 2
    !$acc exit data detach(d%blocks(k)%view)
  end do
  !$acc end data
  !$acc exit data delete(d%blocks, d)
  print *, first, second
end program
