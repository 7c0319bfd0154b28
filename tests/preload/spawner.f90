! Spawns ./spawn through both of MPI's modules.
subroutine spawn_with_old_module()
    use mpi
    implicit none
    integer :: children, error

    call MPI_Comm_spawn('./spawn', MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, children, &
                        MPI_ERRCODES_IGNORE, error)
    call MPI_Comm_disconnect(children, error)
end subroutine spawn_with_old_module

program spawner
    use mpi_f08
    implicit none
    type(MPI_Comm) :: children
    character(8) :: commands(1) = './spawn', arguments(1, 2) = reshape(['f08', '   '], [1, 2])

    call MPI_Init()
    call spawn_with_old_module()
    call MPI_Comm_spawn_multiple(1, commands, arguments, [1], [MPI_INFO_NULL], 0, MPI_COMM_WORLD, &
                                 children, MPI_ERRCODES_IGNORE)
    call MPI_Comm_disconnect(children)
    call MPI_Finalize()
end program spawner
