# Checks the shape of the awk program whose files are given, and prints each fault.
#
# A file's layer is its folder. A function may call, and read the globals of, its own layer and those
# below. The model makes one call to the reader, and the layers above it none. Files do not call each
# other in a cycle, and a global has one file that writes it. With -v count=1 it counts the globals.

BEGIN {
    for (i = split("lib read model rules views", word, " "); i > 0; i--)
        Level[word[i]] = i
    n = split("BEGIN END function if else while for do break continue next exit return delete in " \
              "getline print printf sprintf length substr index split sub gsub match int close " \
              "fflush tolower toupper NF NR RSTART RLENGTH SUBSEP ARGC ARGV FS PROCINFO", word, " ")
    for (i = 1; i <= n; i++)
        Reserved[word[i]] = 1
}

FNR == 1 {
    n = split(FILENAME, word, "/")
    Layer[FILENAME] = word[n - 1] in Level ? Level[word[n - 1]] : 6
    Files[++FileCount] = FILENAME
}

{ split_tokens($0) }

function split_tokens(line,    size) {
    for (; line != "" && line !~ /^#/; line = substr(line, size + 1)) {
        if (!match(line, /^([A-Za-z_0-9.]+\(?|"(\\.|[^"\\])*"|[-+*%^=!<>]=|\+\+|--|&&|\|\|)/) &&
            !(Token[Tokens] ~ /^([(,~!]|&&|\|\||[a-z]+\()$/ && match(line, /^\/(\\.|\[\^?\]?[^]]*\]|[^\/\\[])*\//)))
            match(line, /^(\/=|.)/)
        size = RLENGTH
        if (line !~ /^[ \t\\]/) {
            Token[++Tokens] = substr(line, 1, size)
            TokenFile[Tokens] = FILENAME
        }
    }
}

function is_variable(token) {
    return token ~ /^[A-Za-z_][A-Za-z_0-9]*$/ && !(token in Reserved)
}

# The token after the bracket that matches the one at i.
function after_brackets(i,    depth) {
    do
        depth += Token[i] ~ /^([[{]|[A-Za-z_0-9]*\()$/ ? 1 : Token[i] ~ /^[]})]$/ ? -1 : 0
    while (++i <= Tokens && depth)
    return i
}

function find_functions(    i, name, k, n) {
    for (i = 1; i <= Tokens; i = k) {
        name = "BEGIN"
        if (Token[i] == "function") {
            name = substr(Token[i + 1], 1, length(Token[i + 1]) - 1)
            FileOf[name] = TokenFile[i]
            n = 0
            for (i += 2; Token[i] != ")"; i++)
                if (Token[i] != ",")
                    Parameter[name, Token[i]] = ++n
        }
        for (k = after_brackets(++i); i < k; i++)
            Within[i] = name
    }
}

# Notes the function and the place of each argument that is a variable, or begins with one.
function find_arguments(    i, k, place) {
    for (i = 1; i <= Tokens; i++) {
        if (!(i in Within) || Token[i] !~ /.\($/ || Token[i] ~ /^"/)
            continue
        place = 0
        for (k = i; Token[k] != ")" && k <= Tokens; k = k > i && Token[k] ~ /^(\[|[A-Za-z_0-9]*\()$/ ? after_brackets(k) : k + 1)
            if (k == i || Token[k] == ",")
                Argument[k + 1] = substr(Token[i], 1, length(Token[i]) - 1) SUBSEP (++place)
    }
    Changes["split", 2] = Changes["sub", 3] = Changes["gsub", 3] = 2
}

# 2 if the variable at i is assigned to, 1 if only its elements are, else 0.
function how_written(i,    k, whole) {
    k = (whole = Token[i + 1] != "[") ? i + 1 : after_brackets(i + 1)
    if (Token[k] ~ /^([-+*\/%^]?=|\+\+|--)$/ || Token[i - 1] ~ /^(\+\+|--|delete|getline)$/ ||
        (Token[i - 2] == "for" && Token[k] == "in"))
        return whole && Token[i - 1] != "delete" ? 2 : 1
    if (!(i in Argument) || !(Argument[i] in Changes) || Token[k] !~ /^[,)]$/)
        return 0
    return Argument[i] ~ /^g?sub/ ? 1 + whole : whole
}

# A function that changes an array that it is given writes it on its caller's behalf.
function find_changed_parameters(    i, key, more) {
    do {
        more = 0
        for (i = 1; i <= Tokens; i++)
            if (i in Within && (Within[i], Token[i]) in Parameter && how_written(i) == 1 &&
                !((key = Within[i] SUBSEP Parameter[Within[i], Token[i]]) in Changes))
                more = Changes[key] = 1
    } while (more)
}

function fault(text) {
    if (!Faults[text]++)
        print text
}

function check_call(file, name,    callee) {
    if ((callee = FileOf[name]) == file)
        return
    Calls[file, callee] = 1
    if (Layer[callee] > Layer[file])
        fault(file " calls upward: " name)
    else if (Layer[callee] == Level["read"] && Layer[file] > Level["read"] &&
             (Layer[file] != Level["model"] || ReaderCalls++))
        fault(file " makes another call to the reader: " name)
}

function check_cycles(    a, b, via) {
    for (via = 1; via <= FileCount; via++)
        for (a = 1; a <= FileCount; a++)
            for (b = 1; b <= FileCount && (Files[a], Files[via]) in Calls; b++)
                if ((Files[via], Files[b]) in Calls)
                    Calls[Files[a], Files[b]] = 1
    for (a = 1; a <= FileCount; a++)
        if ((Files[a], Files[a]) in Calls)
            fault(Files[a] " is in a cycle of calls")
}

function check_tokens(    i, name, file) {
    for (i = 1; i <= Tokens; i++) {
        if (!(i in Within))
            continue
        name = Token[i]
        file = TokenFile[i]
        if (sub(/\($/, "", name) && name in FileOf)
            check_call(file, name)
        else if (is_variable(Token[i]) && !((Within[i], name) in Parameter)) {
            Uses[name, file] = 1
            if (!how_written(i))
                continue
            if (name in Writer && Writer[name] != file)
                fault(name " is written by " Writer[name] " and " file)
            else
                Writer[name] = file
            if (name !~ /^[A-Z]/)
                fault(file " does not declare the local " name)
        }
    }
}

function check_readers(    key, part) {
    for (key in Uses) {
        split(key, part, SUBSEP)
        if (!(part[1] in Writer)) {
            # Those in lower case are the options that -v sets.
            if (part[1] ~ /^[A-Z]/ || part[2] !~ /options\.awk$/)
                fault(part[1] " is never written, and read by " part[2])
        } else if (Layer[Writer[part[1]]] > Layer[part[2]])
            fault(part[2] " reads upward: " part[1])
    }
}

END {
    find_functions()
    find_arguments()
    find_changed_parameters()
    check_tokens()
    check_readers()
    check_cycles()
    for (name in Writer)
        Counts[name ~ /[a-z]/]++
    if (count)
        print Counts[1] + 0 " variables, " Counts[0] + 0 " constants"
    print "checked " FileCount " files, and " ReaderCalls + 0 " call to the reader"
}
