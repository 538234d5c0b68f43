// The town's time. The slider counts only waking minutes, so that it skips the nights.

export const GRAIN = 5;

export function hoursOf({ day, step, waking, bedtime, weekdays }) {
  const awake = bedtime - waking + GRAIN;
  const twoDigits = (number) => String(number).padStart(2, "0");
  return {
    toSlider: (minute) => Math.floor(minute / day) * awake + Math.min(Math.max(minute % day, waking), bedtime) - waking,
    toMinute: (value) => Math.floor(value / awake) * day + Math.min(waking + (value % awake), bedtime),
    halfHour: (minute) => minute - (minute % step),
    hour: (minute) => (minute % day) / 60,
    inWords: (minute) => `${weekdays[Math.floor(minute / day) % 7]} ${twoDigits(Math.floor((minute % day) / 60))}:${twoDigits(Math.floor(minute % 60))}`,
  };
}
