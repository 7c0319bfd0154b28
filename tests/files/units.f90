! Writes three numbered dumps in each of Fortran's kinds of access, and reads the last ones back.
program units
    implicit none
    real(kind(1d0)) :: field(20000)
    character(32) :: step
    integer :: unit, i, length

    field = 0.5d0
    inquire (iolength=length) field
    do i = 1, 3
        write (step, '(i0, a)') i, '.dat'
        open (newunit=unit, file='text.'//step, status='replace')
        write (unit, '(4es20.10)') field
        close (unit)
        open (newunit=unit, file='records.'//step, form='unformatted', status='replace')
        write (unit) i
        write (unit) field
        close (unit)
        open (newunit=unit, file='stream.'//step, access='stream', status='replace')
        write (unit) i, field
        close (unit)
        open (newunit=unit, file='direct.'//step, access='direct', recl=length, status='replace')
        write (unit, rec=2) field
        write (unit, rec=1) field
        close (unit)
    end do

    open (newunit=unit, file='text.3.dat', status='old', action='read')
    read (unit, *) field
    close (unit)
    ! Fortran opens for writing too, unless it is told otherwise.
    open (newunit=unit, file='records.3.dat', form='unformatted', status='old')
    read (unit) i
    read (unit) field
    close (unit)
    if (i /= 3) error stop
end program
