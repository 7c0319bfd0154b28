! The same MPI-IO calls through each of MPI's three Fortran bindings.
subroutine with_header(rank)
    implicit none
    include 'mpif.h'
    integer, intent(in) :: rank
    integer :: error, file, request
    integer :: numbers(5000)
    integer(MPI_OFFSET_KIND) :: offset

    numbers = 7
    offset = 40000 * rank
    call MPI_File_open(MPI_COMM_WORLD, 'header.bin  ', MPI_MODE_CREATE + MPI_MODE_RDWR, &
                       MPI_INFO_NULL, file, error)
    call MPI_File_write_at_all(file, offset, numbers, 5000, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_iwrite_at(file, offset + 20000, numbers, 5000, MPI_INTEGER, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    numbers = 0
    call MPI_File_read_at(file, offset, numbers, 100, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_close(file, error)
    if (numbers(100) /= 7) error stop
end subroutine with_header

subroutine with_module(rank)
    use mpi
    implicit none
    integer, intent(in) :: rank
    integer :: error, file, request
    integer :: numbers(5000)
    integer(MPI_OFFSET_KIND) :: offset

    numbers = 7
    offset = 40000 * rank
    call MPI_File_open(MPI_COMM_WORLD, 'module.bin  ', MPI_MODE_CREATE + MPI_MODE_RDWR, &
                       MPI_INFO_NULL, file, error)
    call MPI_File_write_at_all(file, offset, numbers, 5000, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_iwrite_at(file, offset + 20000, numbers, 5000, MPI_INTEGER, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    numbers = 0
    call MPI_File_read_at(file, offset, numbers, 100, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_close(file, error)
    if (numbers(100) /= 7) error stop
end subroutine with_module

subroutine with_modern(rank)
    use mpi_f08
    implicit none
    integer, intent(in) :: rank
    type(MPI_File) :: file
    type(MPI_Request) :: request
    integer :: numbers(5000)
    integer(MPI_OFFSET_KIND) :: offset

    numbers = 7
    offset = 40000 * rank
    call MPI_File_open(MPI_COMM_WORLD, 'modern.bin  ', MPI_MODE_CREATE + MPI_MODE_RDWR, &
                       MPI_INFO_NULL, file)
    call MPI_File_write_at_all(file, offset, numbers, 5000, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_iwrite_at(file, offset + 20000, numbers, 5000, MPI_INTEGER, request)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    numbers = 0
    call MPI_File_read_at(file, offset, numbers, 100, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_close(file)
    if (numbers(100) /= 7) error stop
end subroutine with_modern

program mpiio_fortran
    use mpi_f08
    implicit none
    integer :: rank

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call with_header(rank)
    call with_module(rank)
    call with_modern(rank)
    call MPI_Finalize()
end program mpiio_fortran
