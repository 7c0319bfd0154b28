! Writes three steps of 1,000 doubles through the Fortran binding, and reads them back.
program steps
    use adios2
    implicit none
    integer(8), parameter :: cells(2) = [10, 100], start(2) = 0
    type(adios2_adios) :: adios
    type(adios2_io) :: output, input
    type(adios2_variable) :: u
    type(adios2_engine) :: writer, reader
    real(8) :: values(10, 100) = 1
    integer :: i, error

    call adios2_init(adios, error)
    call adios2_declare_io(output, adios, "output", error)
    call adios2_define_variable(u, output, "u", adios2_type_dp, 2, cells, start, cells, .true., error)
    call adios2_open(writer, output, "out.bp", adios2_mode_write, error)
    do i = 1, 3
        call adios2_begin_step(writer, error)
        call adios2_put(writer, u, values, error)
        call adios2_end_step(writer, error)
    end do
    call adios2_close(writer, error)

    call adios2_declare_io(input, adios, "input", error)
    call adios2_open(reader, input, "out.bp", adios2_mode_read, error)
    do i = 1, 3
        call adios2_begin_step(reader, error)
        call adios2_get(reader, "u", values, error)
        call adios2_end_step(reader, error)
    end do
    call adios2_close(reader, error)
    call adios2_finalize(adios, error)
    if (error /= 0) error stop
end program
