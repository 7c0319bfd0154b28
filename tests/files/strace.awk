# Prints the data file and the bytes of each call in the output of `strace -y` that moves them that
# `way`: read or write.
$(NF - 1) == "=" {
    # The pieces 2 and 4 are the paths of the first two descriptors.
    split($0, piece, /[<>]/)
    if (/^sendfile/)
        path = piece[way == "write" ? 2 : 4]
    else if (/^copy_file_range/)
        path = piece[way == "write" ? 4 : 2]
    else
        path = index(piece[1], way) ? piece[2] : ""
    sub(/.*\//, "", path)
    if (path ~ /\.dat$/)
        print path, $NF
}
