program channel
  use diffusion
  implicit none
  interface
    integer function ticks() bind(c)
    end function
  end interface
  type(field) :: f
  real(8) :: change

  call create(f, 37, 21)
  call heat(f%now(0, :))
  call heat(f%now(:, 22), 16d0)
  do while (ticks() <= STEPS)
    change = step(f)
  end do
  call destroy(f)
  print '(3f16.9)', change, sum(f%now), f%now(20, 20)
end program
