#!/usr/bin/env bash
# Makes the test videos: one small file for each trait, in several containers and codecs.
# Needs an ffmpeg with x264, x265, libvpx, libaom and SVT-AV1; FFMPEG names it.
set -euo pipefail
out=$(cd "$(dirname "$0")/.." && pwd)/resources/videos
rm -rf "$out" && mkdir -p "$out"/{sound,damaged,special,one-size,av1} && cd "$out/sound"
scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT

ff() { "${FFMPEG:-ffmpeg}" -v error -nostdin -y "$@"; }
# encode FILE OPTION...: 48 frames of a moving pattern, with a keyframe every 12.
encode() { ff -f lavfi -i "testsrc2=s=${SIZE:-96x64}:r=24:d=2" -pix_fmt yuv420p -g 12 "${@:2}" "$1"; }
x264=(-c:v libx264 -crf 32)
x265=(-c:v libx265 -crf 34)
vp9=(-c:v libvpx-vp9 -b:v 40k)

for container in mp4 mov mkv ts flv avi h264; do encode "h264.$container" "${x264[@]}"; done
for container in mp4 mkv ts; do encode "hevc-open-gop.$container" "${x265[@]}" -x265-params log-level=0; done
for container in mp4 mkv ts; do encode "h264-open-gop.$container" "${x264[@]}" -x264-params open-gop=1:b-adapt=0:bframes=4; done
for container in mp4 mkv; do encode "h264-intra-refresh.$container" "${x264[@]}" -intra-refresh 1; done
for container in mp4 ts; do encode "h264-interlaced.$container" "${x264[@]}" -flags +ildct+ilme; done
for container in mpg ts mkv mov; do encode "mpeg2.$container" -c:v mpeg2video -bf 2 -q:v 20; done
for container in avi mp4 mkv; do encode "mpeg4.$container" -c:v mpeg4 -bf 2 -q:v 20; done
for container in webm mp4; do encode "av1.$container" -c:v libaom-av1 -cpu-used 8 -crf 50; done
for container in webm mp4; do encode "vp9.$container" "${vp9[@]}"; done
encode hevc-temporal-layers.mp4 "${x265[@]}" -x265-params log-level=0:temporal-layers=3:b-adapt=0:bframes=3
encode hevc-10-bit.mp4 "${x265[@]}" -pix_fmt yuv420p10le -x265-params log-level=0
encode h264-no-b-frames.mp4 "${x264[@]}" -bf 0
ff -i h264-no-b-frames.mp4 -c copy -bsf:v "setts=ts='if(eq(N,20),PREV_OUTPTS,TS)'" duplicate-time.mkv
encode latin1-tag.avi -c:v mpeg4 -q:v 20 -metadata title=$'caf\xe9'
encode h264-fragmented.mp4 "${x264[@]}" -movflags frag_keyframe+empty_moov
encode h264-late-start.ts "${x264[@]}" -output_ts_offset 3600
encode vp9-live.webm "${vp9[@]}" -live 1
encode wmv2.wmv -c:v wmv2 -q:v 20
encode sorenson.flv -c:v flv -q:v 20
SIZE=32x24 encode palette.gif -pix_fmt rgb8
SIZE=32x24 encode animated.png -pix_fmt rgb24 -f apng
SIZE=32x32 encode prores.mov -c:v prores_ks -profile:v 0 -pix_fmt yuv422p10le
SIZE=48x32 encode mjpeg.avi -c:v mjpeg -pix_fmt yuvj420p -q:v 31
encode vp9-odd-size.webm "${vp9[@]}" -vf scale=75:51
for container in mp4 mkv; do
  encode "h264-variable-rate.$container" "${x264[@]}" -vf "select='lt(n,12)+not(mod(n,3))'" -fps_mode vfr
done
for pass in 1 2; do
  encode vp8-hidden-frames.webm -c:v libvpx -b:v 60k -g 24 -auto-alt-ref 1 -lag-in-frames 16 -pass $pass -passlogfile "$scratch/vp8"
  encode vp9-superframes.webm "${vp9[@]}" -g 24 -auto-alt-ref 1 -lag-in-frames 16 -pass $pass -passlogfile "$scratch/vp9"
done

# What copying, cutting and joining leave behind.
ff -ss 0.7 -i h264.mp4 -c copy h264-edit-list.mp4
ff -ss 0.7 -i hevc-open-gop.mp4 -c copy hevc-edit-list.mov
ff -i h264.mp4 -c copy -bsf:v setts=pts=DTS-STARTDTS:dts=DTS-STARTDTS h264-decoding-times.mp4
for name in h264.ts hevc-open-gop.mkv mpeg2.ts; do ff -i $name -ss 0.2 -c copy -copyinkf "mid-gop-$name"; done
cat h264.ts h264.ts >h264-restarts.ts
cat mpeg2.mpg mpeg2.mpg >mpeg2-restarts.mpg
SIZE=64x48 encode "$scratch/small.ts" "${x264[@]}"
cat h264.ts "$scratch/small.ts" >h264-size-changes.ts
# The second half has other parameter sets, and states them only once.
encode "$scratch/fine.mp4" -c:v libx264 -crf 24
printf "file '%s'\n" "$PWD/h264.mp4" "$scratch/fine.mp4" >"$scratch/list"
for container in mp4 mkv; do ff -f concat -safe 0 -i "$scratch/list" -c copy "h264-joined.$container"; done
for quality in 34 26; do
  encode "$scratch/$quality.mp4" -c:v libx265 -qp $quality -x265-params "log-level=0:cbqpoffs=$((quality - 30))"
  # The first keyframe alone keeps its parameter sets.
  ff -i "$scratch/$quality.mp4" -frames:v 1 -c copy -bsf:v 'hevc_mp4toannexb,filter_units=pass_types=32-34' -f hevc -
  ff -i "$scratch/$quality.mp4" -c copy -bsf:v 'hevc_mp4toannexb,filter_units=remove_types=32-34' -f hevc -
done >hevc-joined.hevc
ff -i h264.mp4 -f lavfi -i sine=d=4 -c:v copy -c:a aac -b:a 8k h264-audio-outlasts.mkv

cd ../damaged
for name in h264.mp4 h264.mkv h264.ts hevc-open-gop.mp4; do
  ff -i "../sound/$name" -c copy -bsf:v "noise=drop='key*between(n,6,18)'" "keyframe-lost-$name"
done
for name in h264.mp4 hevc-open-gop.mkv mpeg2.ts mpeg4.avi; do
  ff -i "../sound/$name" -c copy -bsf:v "noise=amount='key*between(n,6,18)*20'" "noise-$name"
done

cd ../special
short=(-frames:v 2 "${x264[@]}")
encode upright.mp4 "${short[@]}"
for degrees in 0 90 180 270; do
  ff -display_rotation $degrees -i upright.mp4 -c copy "turned-$degrees.mp4"
  ff -display_rotation $degrees -display_hflip -i upright.mp4 -c copy "turned-$degrees-mirrored.mov"
done
# FFmpeg's own filters turn each of them, for the test to compare with.
for turned in turned-*; do ff -i "$turned" -frames:v 1 -vf scale=iw/4:ih/4:flags=area "$turned.png"; done
# Three joined parts, of which the last states no colour tags.
for matrix in smpte170m bt709 unknown; do
  encode "$scratch/$matrix.mp4" "${x264[@]}" -frames:v 24 -x264-params repeat-headers=1 -vf setparams=colorspace=$matrix
  echo "file '$scratch/$matrix.mp4'"
done >"$scratch/list"
for container in mp4 mkv ts; do ff -f concat -safe 0 -i "$scratch/list" -c copy "retagged.$container"; done
# The same, but the first part's settings are only in the container.
encode "$scratch/smpte170m.mp4" "${x264[@]}" -frames:v 24 -vf setparams=colorspace=smpte170m
ff -f concat -safe 0 -auto_convert 0 -i "$scratch/list" -c copy retagged.late.mp4
# Tagged parts between untagged ones.
for codec in 264 265; do
  for matrix in unknown bt709 unknown; do
    encode "$scratch/$matrix.mp4" -c:v libx$codec -crf 34 -frames:v 24 -x265-params log-level=0 -vf setparams=colorspace=$matrix
    echo "file '$scratch/$matrix.mp4'"
  done >"$scratch/list"
  ff -f concat -safe 0 -i "$scratch/list" -c copy "tagged-between-$codec.ts"
  [[ $codec == 265 ]] || ff -f concat -safe 0 -i "$scratch/list" -c copy tagged-between-264.mp4
done
# Of three segments of two seconds, the second is lost.
ff -f lavfi -i testsrc2=s=32x32:r=10:d=6 "${x264[@]}" -pix_fmt yuv420p -g 20 -sc_threshold 0 -f hls -hls_time 2 "$scratch/x.m3u8"
cat "$scratch/x0.ts" "$scratch/x2.ts" >lost-segment.ts
ff -i lost-segment.ts -c copy lost-segment.mp4
encode wide-pixels.mp4 "${short[@]}" -vf setsar=3/2
encode hdr.mp4 -frames:v 2 "${x265[@]}" -x265-params log-level=0 -pix_fmt yuv420p10le \
  -vf setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc
for range in tv pc; do
  ff -f lavfi -i color=0xc83c28:s=32x32:d=0.1,format=rgb24 -vf "scale=out_color_matrix=bt709:out_range=$range,format=yuv420p" \
    -colorspace bt709 -color_range $range -c:v libx264 -qp 0 "c83c28-bt709-$range.mp4"
done
ff -i c83c28-bt709-tv.mp4 -c copy -bsf:v h264_metadata=transfer_characteristics=9 c83c28-bt709-log.mp4
ff -f lavfi -i color=0xc83c28:s=500x282:d=0.1,format=rgb24 -vf scale=out_color_matrix=bt709,format=yuv420p \
  -colorspace bt709 -c:v libx264 -qp 0 c83c28-bt709-wide.mp4
encode one-frame.mp4 -frames:v 1 "${x264[@]}"
ff -f lavfi -i sine=d=0.2 -i turned-0.mp4.png -map 0 -map 1 -c:v copy -disposition:v attached_pic cover-art.m4a
SIZE=32x24 encode animated.webp -frames:v 3 -r 4 -c:v libwebp
ff -i upright.mp4 -c copy -bsf:v h264_metadata=crop_top=8 top-crop.mp4
# The stills are larger, come first, and are the default track.
for container in mp4 mkv; do
  ff -f lavfi -i testsrc2=s=128x96:r=1:d=2 -i ../sound/h264.mp4 -map 0 -map 1 -c:v:0 libx264 -crf 40 -pix_fmt yuv420p -c:v:1 copy \
    -disposition:0 default -disposition:1 0 "motion-photo.$container"
done
ff -f lavfi -i testsrc2=s=32x24:r=120:d=2 -i ../sound/h264.mp4 -map 0 -map 1 -c:v:0 libx264 -crf 45 -pix_fmt yuv420p -c:v:1 copy \
  -disposition:0 default -disposition:1 default two-versions.mp4
ff -i ../sound/h264-audio-outlasts.mkv -c copy index-last.mp4
ff -i ../sound/h264-audio-outlasts.mkv -c copy -movflags faststart index-first.mp4
SIZE=16x16 encode 30-a-second.mkv -r 30 "${x264[@]}"
ff -i ../sound/h264.mp4 -f lavfi -i sine=d=2:r=8000 -vf scale=32:24 -c:v mpeg4 -q:v 31 -c:a pcm_u8 with-sound.avi
ff -f lavfi -i testsrc2=s=16x16:r=240:d=4 -itsoffset 2 -i ../sound/h264.mp4 -map 0 -map 1 -c:v:0 libx264 -crf 51 -pix_fmt yuv420p -c:v:1 copy \
  -disposition:0 0 -disposition:1 default late-main-track.mkv

# Large enough for NVDEC, and so alike that one decoder might be thought to serve them all.
cd ../one-size
SIZE=176x144
bt709=(-vf setparams=colorspace=bt709:range=pc)
retag=(-c copy -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range pc)
# brief FILE OPTION...: two keyframes.
brief() { encode "$1" -frames:v 16 -g 8 "${@:2}"; }
h264() { brief "$1" -c:v libx264 -crf 40 -x264-params "ref=1:bframes=0:${2:-}" "${@:3}"; }
hevc() { brief "$1" -c:v libx265 -crf 40 -x265-params "log-level=0:info=0:ref=1:bframes=0:${2:-}" "${@:3}"; }
for codec in h264 hevc; do
  $codec $codec.mp4
  ff -i $codec.mp4 "${retag[@]}" -movflags write_colr $codec-tagged-container.mp4
  $codec $codec-tagged.mp4 repeat-headers=1 "${bt709[@]}"
  $codec $codec-many-references.mp4 repeat-headers=1:ref=6:bframes=5:b-adapt=0
  $codec $codec-other-sets.mp4 "repeat-headers=1:$([[ $codec == h264 ]] && echo chroma-qp-offset || echo cbqpoffs)=6"
  # These have the plain video's extradata, and the second half's parameter sets within the stream.
  for second in tagged many-references other-sets; do
    printf "file '%s'\n" "$PWD/$codec.mp4" "$PWD/$codec-$second.mp4" >"$scratch/list"
    ff -f concat -safe 0 -auto_convert 0 -i "$scratch/list" -c copy $codec-then-$second.mp4
  done
  ff -i $codec-then-tagged.mp4 -c copy -bsf:v "noise=drop='lt(n,16)',setts=ts=TS-STARTDTS" $codec-tagged-in-stream.mp4
  $codec "$scratch/limited.mp4" repeat-headers=1 -vf setparams=colorspace=smpte170m:range=tv
  printf "file '%s'\n" "$PWD/$codec-tagged.mp4" "$scratch/limited.mp4" >"$scratch/list"
  ff -f concat -safe 0 -auto_convert 0 -i "$scratch/list" -c copy $codec-full-then-limited.mp4
done
brief vp9.webm "${vp9[@]}"
brief vp9-tagged.webm "${vp9[@]}" "${bt709[@]}"
brief vp9-10-bit.webm "${vp9[@]}" -pix_fmt yuv420p10le
ff -i vp9.webm "${retag[@]}" vp9-tagged-container.webm
# These differ only in the container's light level, which a second encoding puts there.
hevc "$scratch/hdr.mp4" max-cll=600,400 -frames:v 2 -pix_fmt yuv420p10le \
  -vf setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc
ff -i "$scratch/hdr.mp4" "${x265[@]}" -x265-params log-level=0:info=0 hevc-600-nits.mp4
LC_ALL=C sed 's/clli\x02\x58/clli\x0f\xa0/' hevc-600-nits.mp4 >hevc-4000-nits.mp4
# A message that asks the decoder to add film grain, before a stream that has none.
{
  printf '\x00\x00\x00\x01\x06\x13\x08\x00\xa0\x00\x01\xff\x01\x90\xa0\x80'
  ff -i h264.mp4 -c copy -f h264 -
} >h264-film-grain.h264

# AV1 has its own ways to hide, show and skip frames. Groups are long, so that there are many.
cd "$out/av1"
aom=(-c:v libaom-av1 -cpu-used 6 -crf 50 -g 32)
svt=(-c:v libsvtav1 -preset 8 -crf 55 -g 32)
export SVT_LOG=1
encode hidden-frames.mp4 "${svt[@]}"
encode hidden-frames.webm "${aom[@]}"
encode hidden-frames.ivf "${aom[@]}"
encode low-delay.mp4 "${svt[@]}" -svtav1-params pred-struct=1
encode film-grain.mp4 "${svt[@]}" -vf noise=alls=30:allf=t -svtav1-params film-grain=30
encode film-grain-odd-size.mkv "${aom[@]}" -vf scale=75:51 -aom-params film-grain-test=3
encode tile-groups.mp4 "${aom[@]}" -vf scale=160:136 -tiles 2x2 -aom-params num-tile-groups=3
encode error-resilient.mp4 "${aom[@]}" -error-resilience default
encode no-order-hints.mp4 "${aom[@]}" -aom-params enable-order-hint=0
encode screen.mp4 "${aom[@]}" -aom-params tune-content=screen
encode timing-info.mp4 "${aom[@]}" -aom-params timing-info=constant
encode decoder-model.mp4 "${aom[@]}" -aom-params timing-info=model
encode switch-frames.mp4 "${svt[@]}" -svtav1-params pred-struct=1:sframe-dist=8
encode scaled-references.mp4 "${svt[@]}" -vf scale=160:128 -svtav1-params resize-mode=2
encode grey.mp4 "${aom[@]}" -pix_fmt gray
encode rgb.mp4 "${aom[@]}" -pix_fmt gbrp
encode 12-bit-422.mp4 "${aom[@]}" -pix_fmt yuv422p12le
encode full-range-709.mp4 "${aom[@]}" -vf setparams=range=pc:colorspace=bt709
encode hdr.mp4 "${svt[@]}" -pix_fmt yuv420p10le -svtav1-params content-light=4000,400 \
  -vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084
ff -f lavfi -i testsrc2=s=64x64:r=24:d=28 -pix_fmt yuv420p "${svt[@]}" -crf 63 -g 1000 one-long-group.mp4
ff -ss 0.4 -i hidden-frames.mp4 -c copy edit-list.mp4
ff -i hidden-frames.mp4 -c copy -colorspace bt709 -color_primaries bt709 -color_trc bt709 tagged-container.mkv
for file in hidden-frames.mp4 full-range-709.mp4 tile-groups.mp4; do ff -i $file -c copy -f obu -; done >"$scratch/joined.obu"
ff -r 24 -i "$scratch/joined.obu" -c copy joined.ivf
