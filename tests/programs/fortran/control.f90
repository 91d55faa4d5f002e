! Branches and loops inside parallel loops, private arrays and pointers, atomics, queues.
program control
  implicit none
  integer, parameter :: n = 100
  integer :: steps(n), kinds(n), bins(0:6), tickets(n), next, i, j, k, m
  integer, allocatable :: scratch(:)
  integer, target :: table(4, n)
  integer, pointer :: column(:)
  integer :: seeds(3)

  !$acc parallel loop
  do i = 1, n
    k = i
    steps(i) = 0
    do while (k /= 1)
      k = merge(k / 2, 3 * k + 1, mod(k, 2) == 0)
      steps(i) = steps(i) + 1
      if (steps(i) > 50) exit
    end do
  end do
  print *, sum(steps)

  !$acc parallel loop
  outer: do i = 1, n
    kinds(i) = -1
    if (mod(i, 9) == 0) cycle
    do j = 2, i
      if (mod(i, j) == 0) exit
      if (j > 40) cycle outer
    end do
    select case (j)
    case (:2)
      kinds(i) = 0
    case (3, 7:11)
      kinds(i) = 100
    case default
      kinds(i) = j
    end select
  end do outer
  print *, sum(kinds)

  !$acc kernels
  do i = 1, n
    do j = 10, 1, -3
      if (j < mod(i, 10)) go to 10
    end do
10  kinds(i) = j
  end do
  !$acc end kernels
  print *, sum(kinds)

  m = 5
  allocate (scratch(-1:m))
  seeds = [1, 2, 3]
  call automatic(m)
  !$acc parallel loop gang private(scratch, column) firstprivate(seeds, m)
  do i = 1, n
    !$acc loop vector
    do j = -1, m
      scratch(j) = i * j
    end do
    column => table(:, i)
    column = scratch(-1:2) + seeds(2)
  end do
  print *, sum(table)

  bins = 0
  next = 0
  !$acc data copy(bins, next) copyout(tickets)
  !$acc parallel loop async(1)
  do i = 1, n
    !$acc atomic update
    bins(mod(i, 7)) = bins(mod(i, 7)) + i
    !$acc atomic capture
    next = next + 1
    tickets(i) = next
    !$acc end atomic
  end do
  !$acc kernels async(2) wait(1)
  bins = bins + next
  !$acc end kernels
  !$acc wait
  !$acc end data
  print *, bins, sum(tickets), next

  !$acc parallel loop tile(2, 8) if(m > 9)
  do i = 1, n
    do j = 1, 4
      table(j, i) = i - j
    end do
  end do
  print *, sum(table)
contains
  subroutine automatic(length)
    integer :: length, own(length, 2), row
    !$acc parallel loop private(own)
    do row = 1, n
      own(:, 1) = row
      own(:, 2) = own(length, 1) + 1
      block
        integer :: pair(2)
        pair = own(1, :)
        steps(row) = sum(own) * pair(2)
      end block
    end do
    print *, sum(steps)
  end subroutine
end program
