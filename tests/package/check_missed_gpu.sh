#!/usr/bin/env bash
# sinter-solve warns when "auto" takes the CPU on a machine with a GPU, and only then.
# Usage: check_missed_gpu.sh CMAKE SOURCE_DIR BUILD_DIR
set -euo pipefail
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"
unset SINTER_DEVICE CUDA_VISIBLE_DEVICES

cc -shared -fPIC pretended_machine.c -o pretended_machine.so -ldl
# A driver that is too old hides a real GPU too.
mkdir driver
cc -shared -fPIC -x c - -o driver/libcuda.so.1 <<<'
    int cuInit(unsigned flags) { return 0; }
    int cuDriverGetVersion(int *version) { *version = 12040; return 0; }'

# What it prints on standard error.
solve() {
    { LD_PRELOAD=$work/pretended_machine.so LD_LIBRARY_PATH=$work/driver:${LD_LIBRARY_PATH:-.} \
        "$build/sinter-solve" --poisson 4 --json "$@" >report.json; } 2>&1
}

expect_silence() {
    local said
    said=$(solve "$@") || fail "it failed: $said"
    [[ -z $said ]] || fail "it said: $said"
}

# add_device SLOT VENDOR CLASS
add_device() {
    mkdir -p "machine/sys/bus/pci/devices/$1"
    echo "pci:v0000$2d00002330sv000010DEsd000016C1bc$3sc02i00" >"machine/sys/bus/pci/devices/$1/modalias"
}

warning="warning: solving on the CPU although this machine has a GPU (no usable GPU: "

echo "another maker's GPU, and NVIDIA's sound device"
add_device 0000:01:00.0 8086 03
add_device 0000:02:00.1 10DE 04
expect_silence

echo "NVIDIA's GPU on the bus"
add_device 0000:02:00.0 10DE 03
expect "$warning" solve
expect '"converged": true' cat report.json

echo "the user has asked for the CPU"
expect_silence --device cpu
SINTER_DEVICE=cpu expect_silence
CUDA_VISIBLE_DEVICES='' expect_silence
CUDA_VISIBLE_DEVICES=-1 expect_silence

echo "a sandbox with the driver's file, and no bus"
rm -r machine/sys
mkdir machine/dev
touch machine/dev/nvidiactl
expect_silence
touch machine/dev/nvidia3
expect "$warning" solve
