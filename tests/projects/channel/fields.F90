module fields
  use materials
  implicit none
  type field
    integer :: nx, ny
    real(8), allocatable :: now(:, :), next(:, :)
    integer, allocatable :: material(:, :)
  end type
contains
  subroutine create(f, nx, ny)
    type(field), intent(out) :: f
    integer, intent(in) :: nx, ny
    f%nx = nx
    f%ny = ny
    allocate (f%now(0:nx + 1, 0:ny + 1), f%next(nx, ny), source=0d0)
    allocate (f%material(0:nx + 1, 0:ny + 1), source=1)
    f%material(nx / 2:, ::3) = 2
    allocate (conductivity(2), source=[0.25d0, 0.0625d0])
    !$acc update device(conductivity)
    !$acc enter data copyin(f, f%now, f%material) create(f%next)
  end subroutine

  subroutine destroy(f)
    type(field), intent(inout) :: f
    !$acc exit data copyout(f%now) delete(f%material, f%next)
    !$acc exit data delete(f)
    deallocate (conductivity)
  end subroutine

  subroutine heat(edge, degrees)
    real(8), intent(out) :: edge(:)
    real(8), intent(in), optional :: degrees
    !$acc kernels present(edge)
    edge = 64
    if (present(degrees)) edge = degrees
    !$acc end kernels
  end subroutine
end module
