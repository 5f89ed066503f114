# Run by the first shell of a connection, which stays idle until the connection's end. Whether that
# comes by Ctrl-C, a kill or a lost network, this shell's input ends, and it tidies up.

home=${BOOK_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/cuda-book}/remote
mkdir -p "$home/built" && cd "$home" || exit
find command-???????? built/*.o built/*.program -prune -mtime +14 -exec rm -rf {} + 2>/dev/null
folder=$(mktemp -d "$PWD/command-XXXXXXXX") && cd "$folder" || exit

# Each other shell of this connection names its process group in shells/, for as long as it lives.
# On SIGTERM, srun withdraws the job that it is waiting for, or ends the one that it is running.
tidy_up() {
  mv shells stopping  # No more can start.
  read -r _ _ _ _ own _ </proc/$$/stat
  groups=$(cat stopping/* 2>/dev/null)
  signal() {
    alive=1
    for group in $groups; do
      [ "$group" != "$own" ] && kill "-$1" "-$group" 2>/dev/null && alive=0
    done
    return $alive
  }
  signal TERM
  tenths=0
  while signal 0 && [ $((tenths += 1)) -lt 100 ]; do sleep 0.1; done
  signal KILL
  cd .. && rm -rf "$folder"
}
trap tidy_up EXIT
trap : HUP PIPE
trap exit INT TERM
mkdir shells

nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc")
if [ -n "$nvcc" ]; then
  PATH=$PATH:${nvcc%/*}  # The toolkit's other programs lie beside it.
fi
export BOOK_NVCC="$nvcc" BOOK_FOLDER="$folder"
export -p >environment
