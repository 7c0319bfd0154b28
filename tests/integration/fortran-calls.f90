! Makes every serial call of the Fortran module. languages.sh reads what it prints and records.
program calls
    use, intrinsic :: iso_fortran_env, only: int16, int64
    use iotimes
    implicit none

    character(40) :: padded = 'E'
    character(10) :: joined = 'solvehalo'
    integer :: i

    call iotimes_init()
    call iotimes_metadata('model', padded)
    call iotimes_region_begin('warm-up')
    call iotimes_region_end()
    call iotimes_reset()

    call iotimes_read_begin(padded, 6000000000_int64)
    call iotimes_read_end()
    call iotimes_iteration_begin(5000000000_int64)
    call iotimes_iteration_file('plot.7  ')
    call iotimes_field_begin(padded, 6000000000_int64, 100)
    call iotimes_component_prepare(2)
    call iotimes_component_flush(2)
    call iotimes_component_end(2)
    call iotimes_species_begin('e')
    call iotimes_slice_prepare(1, 80, 10_int16, 20_int64)
    call iotimes_slice_flush(1)
    call iotimes_slice_end(1)
    call iotimes_species_flush()
    call iotimes_species_end()
    call iotimes_event('100%s sure  ')
    call iotimes_iteration_close()
    call iotimes_iteration_end()
    call iotimes_flush()

    call iotimes_simulation_begin()
    do i = 1, 3
        call iotimes_step_begin(i)
        call iotimes_step_count('particles', 7)
        call iotimes_submodel_begin('ocean')
        call iotimes_layer_begin('mix')
        call iotimes_region_begin(joined(:5))
        call iotimes_range_begin(joined(6:))
        call iotimes_range_end()
        call iotimes_region_end('solve   ')
        call iotimes_layer_end()
        call iotimes_submodel_end()
        call iotimes_step_end()
    end do
    call iotimes_simulation_end()

    call iotimes_region_enable(.false.)
    call iotimes_region_begin('solve')
    call iotimes_region_end()
    call iotimes_region_enable(.true.)
    call iotimes_set_level(0)
    call iotimes_event('unseen')
    call iotimes_set_level(1)

    print '(l1, 1x, i0, 2(1x, l1))', iotimes_enabled, iotimes_region_calls('solve'), &
        iotimes_region_seconds('solve') > 0, iotimes_step_seconds(2) > 0
    call iotimes_print()
    if (command_argument_count() > 0) call iotimes_field_begin('wrong', 1.5, -1)
    call iotimes_finalize()
end program
