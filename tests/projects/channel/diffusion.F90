module diffusion
  use fields
  implicit none
contains
  real(8) function step(f) result(change)
    type(field), intent(inout) :: f
    real(8) :: flow
    integer :: i, j, k
    change = 0
    associate (u => f%now, m => f%material)
      !$acc parallel loop collapse(2) reduction(max:change) default(present)
      do j = 1, f%ny
        do i = 1, f%nx
          flow = 0
          do k = -1, 1, 2
            flow = flow + between(m(i, j), m(i + k, j)) * (u(i + k, j) - u(i, j))
            flow = flow + between(m(i, j), m(i, j + k)) * (u(i, j + k) - u(i, j))
          end do
          f%next(i, j) = u(i, j) + flow
          change = max(change, abs(flow))
        end do
      end do
    end associate
    !$acc kernels default(present)
    f%now(1:f%nx, 1:f%ny) = f%next
    !$acc end kernels
  end function
end module
