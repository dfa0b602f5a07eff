# A script: writes OUTPUT, a C file that defines host/jit/headers.h from the files HEADERS of ROOT.
foreach(header IN LISTS HEADERS)
  file(READ ${ROOT}/${header} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(REGEX REPLACE "^include/" "" name ${header})
  string(APPEND names "    \"${name}\",\n")
  string(APPEND texts "    \"${bytes}\",\n")
endforeach()
list(LENGTH HEADERS count)
string(SHA256 digest "${texts}")
file(WRITE ${OUTPUT} "#include \"host/jit/headers.h\"
const int embedded_header_count = ${count};
const char embedded_headers_digest[] = \"${digest}\";
const char *const embedded_header_names[] = {\n${names}};
const char *const embedded_header_texts[] = {\n${texts}};
")
