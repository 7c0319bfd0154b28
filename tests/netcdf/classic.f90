! A model that writes four records to a classic file, and prints when it was in output.
program classic
    use iso_fortran_env, only: int64, real64
    use netcdf
    implicit none
    integer :: file, x, y, t, time, depth, temperature, record
    real(real64) :: field(400, 200) = 1, began

    began = now()
    call check(nf90_create("classic.nc", nf90_clobber, file))
    call check(nf90_def_dim(file, "x", 400, x))
    call check(nf90_def_dim(file, "y", 200, y))
    call check(nf90_def_dim(file, "time", nf90_unlimited, t))
    call check(nf90_def_var(file, "time", nf90_double, [t], time))
    call check(nf90_def_var(file, "depth", nf90_float, [x, y], depth))
    call check(nf90_def_var(file, "temperature", nf90_double, [x, y, t], temperature))
    call check(nf90_put_att(file, temperature, "units", "K"))
    call check(nf90_enddef(file))
    call check(nf90_put_var(file, depth, field))
    print '(f0.6, 1x, f0.6)', began, now()
    do record = 1, 4
        began = now()
        do while (now() < began + 0.05)
        end do
        began = now()
        call check(nf90_put_var(file, time, record, start=[record]))
        call check(nf90_put_var(file, temperature, field, start=[1, 1, record]))
        if (record == 4) call check(nf90_close(file))
        print '(f0.6, 1x, f0.6)', began, now()
    end do

contains

    real(real64) function now()
        integer(int64) :: ticks, rate
        call system_clock(ticks, rate)
        now = real(ticks, real64) / real(rate, real64)
    end function

    subroutine check(status)
        integer, intent(in) :: status
        if (status /= nf90_noerr) error stop 1
    end subroutine
end program
