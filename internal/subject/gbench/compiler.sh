# shellcheck shell=sh disable=SC2154
# tare's stand-in for a compiler during a prepare command. It gives each function a section,
# and notes each link, so that tare can repeat that with the functions in other places.
# recorder.go puts the lines in front that set $compiler and $folder.

# A launcher such as ccache looks for the compiler on the PATH, and must not find this one again.
case $PATH in *"$folder:"*) PATH=${PATH%%"$folder:"*}${PATH#*"$folder:"} ;; esac

compiles=false links=true
for word; do
  case $word in
  *.c | *.cc | *.cpp | *.cxx | *.c++ | -flto*) compiles=true ;;
  -c | -E | -S) links=false ;;
  esac
done
if $compiles; then set -- "$@" -ffunction-sections; fi

"$compiler" "$@" || exit
# A build's sandbox may forbid the note, which is no reason for the build to fail.
if $links; then { printf '%s\0' "$PWD" "$compiler" "$@" >"$(mktemp "$folder/.link.XXXXXXXX")"; } 2>/dev/null || :; fi
