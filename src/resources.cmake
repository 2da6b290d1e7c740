# Writes OUTPUT, a C file that defines TABLE as the resources (util/resource.h) of FILES.
set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char text${index}[] = {${bytes}0};\n")
  string(APPEND rows "{\"${name}\", {(const char *)text${index}, sizeof text${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT}
     "#include \"util/resource.h\"\n${arrays}const struct resource ${TABLE}[] = {\n${rows}{0}};\n")
