#!/usr/bin/env bash
# Makes the test videos that have sound. It is a sweep, so that a formula says what is heard when.
# Needs an ffmpeg with x264, libvpx, LAME, libopus and libvorbis; FFMPEG names it.
set -euo pipefail
out=$(cd "$(dirname "$0")/.." && pwd)/resources/audio
rm -rf "$out" && mkdir -p "$out" && cd "$out"
scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT

ff() { "${FFMPEG:-ffmpeg}" -v error -nostdin -y "$@"; }
sweep='0.4*sin(2*PI*(200*t+40*t*t))'
x264=(-c:v libx264 -crf 40 -g 20)
aac=(-c:a aac -b:a 32k -aac_coder fast -aac_tns 0 -aac_pns 0)
mp3=(-c:a libmp3lame -b:a 32k)
ac3=(-c:a ac3 -b:a 32k)
opus=(-c:a libopus -b:a 24k -application lowdelay)
# encode FILE RATE OPTION...: 18 seconds, which is past the first block, unless LENGTH says less.
encode() {
  ff -itsoffset "${VIDEO_LATE:-0}" -f lavfi -i "testsrc2=s=32x32:r=10:d=${LENGTH:-18}" \
    -itsoffset "${LATE:-0}" -f lavfi -i "aevalsrc=${SOUND:-$sweep}:s=$2:d=${SOUND_LENGTH:-${LENGTH:-18}}" \
    -pix_fmt yuv420p "${@:3}" "$1"
}

for container in mp4 mkv ts; do encode "aac.$container" 44100 "${x264[@]}" "${aac[@]}"; done
encode aac.flv 32000 "${x264[@]}" "${aac[@]}"
encode opus.webm 48000 -c:v libvpx-vp9 -b:v 2k -g 20 "${opus[@]}"
encode vorbis.webm 22050 -c:v libvpx-vp9 -b:v 2k -g 20 -c:a libvorbis
encode mp3.mov 44100 "${x264[@]}" "${mp3[@]}"
encode flac.mkv 8000 "${x264[@]}" -c:a flac -sample_fmt s16
encode ac3.mpg 32000 -c:v mpeg2video -q:v 31 -r 25 "${ac3[@]}"
encode pcm.avi 8000 -c:v mpeg4 -bf 2 -q:v 31 -c:a pcm_u8
encode gap.mkv 48000 "${x264[@]}" -af "aselect='not(between(t,13.3,15.1))'" "${opus[@]}"
encode wavering.mkv 48000 "${x264[@]}" "${aac[@]}" -bsf:a 'setts=ts=TS+mod(N*7\,11)'
ff -ss 3.2 -i aac.mp4 -c copy edit-list.mp4
SOUND="0.4*gt(t\,0)*(2*random(0)-1)" encode noise.mp4 44100 "${x264[@]}" -c:a aac -b:a 24k

# Two recordings, of which the second starts its clock again, at another rate and in stereo.
LENGTH=6 encode "$scratch/first.ts" 44100 "${x264[@]}" "${ac3[@]}"
later=${sweep//t/(t+6)}
LENGTH=10 SOUND="$later|$later" encode "$scratch/second.ts" 32000 "${x264[@]}" -c:a ac3 -b:a 64k
cat "$scratch/first.ts" "$scratch/second.ts" >joined.ts

export LENGTH=3
encode opus.mp4 48000 "${x264[@]}" "${opus[@]}"
encode fragmented.mp4 44100 "${x264[@]}" "${aac[@]}" -movflags frag_keyframe+delay_moov
encode index-first.mp4 44100 "${x264[@]}" "${aac[@]}" -movflags faststart
encode float.mov 4000 "${x264[@]}" -c:a pcm_f32le
LATE=0.5 encode late.mp4 48000 "${x264[@]}" "${aac[@]}"
LATE=0.504 encode late.avi 48000 -c:v mpeg4 -q:v 31 "${mp3[@]}"
VIDEO_LATE=0.5 encode early.ts 48000 "${x264[@]}" -fps_mode passthrough "${ac3[@]}"
SOUND_LENGTH=1.5 encode ends-early.mkv 8000 "${x264[@]}" -c:a flac -sample_fmt s16
LENGTH=1 SOUND='0.9|0.6|0.3|-0.3|0.9|0.6:c=5.1' encode six.mkv 8000 "${x264[@]}" -c:a flac -sample_fmt s16
encode uneven.mkv 8000 -vf "select='lt(n,10)+gte(n,25)'" -fps_mode vfr "${x264[@]}" -c:a flac -sample_fmt s16
ff -i index-first.mp4 -f lavfi -i sine=d=3:r=8000 -map 0:v -map 1 -map 0:a -c copy -c:a:0 aac \
  -disposition:a:0 0 -disposition:a:1 default -metadata:s:a:0 language=fra -metadata:s:a:1 language=eng two-tracks.mp4
ff -i aac.mp4 -itsoffset 16 -i fragmented.mp4 -map 0:v -map 1:a -c copy very-late.ts
