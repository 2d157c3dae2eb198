package timestamp

import (
	"errors"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for want, values := range map[string][]string{
		"2021-05-17T16:38:11Z": {
			"Mon May 17 16:38:11 +0000 2021", "Mon, 17 May 2021 18:38:11 +0200", "2021-05-17T16:38:11.000Z", "2021-05-17T22:08:11+05:30",
			"2021-05-17 16:38:11+00:00", "2021-05-17 08:38:11 -0800", "2021-05-17 16:38:11 UTC", "2021-05-17 16:38:11+00", "2021/05/17 16:38:11",
			"17.05.2021 16:38:11", "17/05/2021 16:38:11", "5/17/21 4:38:11 PM", "May 17th, 2021 at 4:38:11 pm", "20210517163811",
			"Mon May 17 2021 18:38:11 GMT+0200 (Central European Summer Time)",
			"1621269491", "1621269491.0", "1621269491123", "1621269491123456", "1621269491123456789", "1.621269491e+09", "44333.693183", "44333,693183",
		},
		"2021-05-17T00:38:00Z": {"5/17/2021 12:38 AM", "12:38 AM - 17 May 2021"},
		"2021-02-01T00:00:00Z": {"2021-02-01", "20210201", "01.02.2021", "1-Feb-21", "44228"},
	} {
		for _, value := range values {
			seconds, _, err := Parse([]byte(value), nil, 0)
			if got := time.Unix(seconds, 0).UTC().Format(time.RFC3339); got != want || err != nil {
				t.Errorf("%s: %s, %v; want %s", value, got, err, want)
			}
		}
	}
	for _, value := range []string{"", "yesterday", "2021", "16:38:11", "2021-02-30", "2021-13-01", "2021-05-17 25:00", "2021-05-17 16:38 IST", "May 2021"} {
		if seconds, _, err := Parse([]byte(value), nil, 0); !errors.Is(err, ErrUnknown) {
			t.Errorf("%q: %d, %v", value, seconds, err)
		}
	}
}

func TestZoneAndOrder(t *testing.T) {
	if seconds, _, err := Parse([]byte("1970-01-02 04:00:00 Arabian Standard Time"), []byte("+0400"), 0); seconds != 86400 || err != nil {
		t.Errorf("with a zone: %d, %v", seconds, err)
	}
	date := []byte("01/02/1970")
	if _, _, err := Parse(date, nil, 0); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("without an order: %v", err)
	}
	for order, days := range map[Order]int64{DayFirst: 31, MonthFirst: 1} {
		if seconds, _, err := Parse(date, nil, order); seconds != days*86400 || err != nil {
			t.Errorf("order %d: %d, %v", order, seconds, err)
		}
	}
}
