package date

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// minAbbreviation is the fewest letters that stand for a month or a weekday.
const minAbbreviation = 3

func abbreviates(word, name string) bool {
	return minAbbreviation <= len(word) && len(word) <= len(name) && word[0]|0x20 == name[0]|0x20 &&
		strings.EqualFold(word, name[:len(word)])
}

func isEnglishWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}

func englishMonth(word string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return month
		}
	}
	return 0
}

// monthNames holds each month as French, German, Spanish, Italian, Portuguese,
// Dutch, the Nordic languages, Polish, Czech, Hungarian, Romanian, Turkish,
// Indonesian, Russian, Ukrainian, Greek, Serbian, Bulgarian, Arabic and Hebrew write it in a date.
var monthNames = [...]string{
	time.January:   "janvier januar jänner enero gennaio janeiro januari tammikuuta stycznia styczeń ledna leden január ianuarie ocak января январь січня ιανουαρίου јануар януари يناير ינואר",
	time.February:  "février fevrier februar febrero febbraio fevereiro februari helmikuuta lutego luty února únor február februarie şubat февраля февраль лютого φεβρουαρίου фебруар февруари فبراير פברואר",
	time.March:     "mars märz maerz mrz mär marzo março maart mrt marts maaliskuuta marca marzec března březen március martie mart maret марта березня μαρτίου μάρτιος مارس מרץ",
	time.April:     "avril abril aprile huhtikuuta kwietnia kwiecień dubna duben április aprilie nisan апреля апрель квітня απριλίου април أبريل إبريل אפריל",
	time.May:       "mai mayo maggio maio mei maj toukokuuta maja května květen május mayıs мая май травня μαΐου μαϊ μάι мај مايو מאי",
	time.June:      "juin juni junio giugno junho kesäkuuta czerwca czerwiec června červen június iunie haziran июня июнь червня ιουνίου ιούνιος јун юни يونيو יוני",
	time.July:      "juillet juli julio luglio julho heinäkuuta lipca lipiec července červenec július iulie temmuz июля июль липня ιουλίου ιούλιος јул юли يوليو יולי",
	time.August:    "août aout agosto augustus augusti elokuuta sierpnia sierpień srpna srpen augusztus ağustos agustus agt августа серпня αυγούστου αύγουστος avgust أغسطس אוגוסט",
	time.September: "septembre septiembre setiembre settembre setembro syyskuuta września wrzesień září szeptember septembrie eylül сентября сентябрь вересня σεπτεμβρίου septembar септембар септември سبتمبر ספטמבר",
	time.October:   "octobre oktober octubre ottobre outubro lokakuuta października październik října říjen október octombrie ekim октября октябрь жовтня οκτωβρίου oktobar октобар октомври أكتوبر אוקטובר",
	time.November:  "novembre noviembre novembro marraskuuta listopada listopadu noiembrie kasım ноября ноябрь листопада νοεμβρίου νοέμβριος novembar новембар ноември نوفمبر נובמבר",
	time.December:  "décembre decembre dezember diciembre dicembre dezembro desember joulukuuta grudnia grudzień prosince prosinec decembrie aralık декабря декабрь грудня δεκεμβρίου decembar децембар декември ديسمبر דצמבר",
}

// foreignMonth returns the month that a word in small letters names, or is the
// start of, unless it could be two.
func foreignMonth(word string) time.Month {
	if numeral, ok := strings.CutSuffix(word, "月"); ok {
		return time.Month(1 + slices.Index([]string{"一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"}, numeral))
	}
	word = strings.TrimPrefix(word, "ב") // Hebrew's "in"
	if utf8.RuneCountInString(word) < minAbbreviation {
		return 0
	}
	var found time.Month
	ambiguous := false
	for month, names := range monthNames {
		if !strings.Contains(names, word) {
			continue
		}
		for name := range strings.SplitSeq(names, " ") {
			if name == word {
				return time.Month(month)
			}
			if strings.HasPrefix(name, word) {
				ambiguous = ambiguous || found != 0 && found != time.Month(month)
				found = time.Month(month)
			}
		}
	}
	if ambiguous {
		return 0
	}
	return found
}

// isFiller reports whether a word in small letters only joins a date's parts.
func isFiller(word string) bool {
	switch word {
	case "st", "nd", "rd", "th", "er", "º", "of", "de", "del", "года", "г", "年", "月", "日", "년", "월", "일":
		return true
	}
	return false
}

type meridiem uint8

const (
	am meridiem = iota + 1
	pm
)

func meridiemOf(word string) meridiem {
	switch strings.TrimPrefix(word, "日") {
	case "am", "a.m", "上午", "午前", "오전", "πμ":
		return am
	case "pm", "p.m", "下午", "午後", "오후", "μμ":
		return pm
	}
	return 0
}

// zoneOffset returns a zone's seconds east of UTC. Where an abbreviation has
// several meanings it has RFC 822's, or else the one most used in feeds.
func zoneOffset(name string) (east int, ok bool) {
	const hour, half = 3600, 1800
	switch strings.ToUpper(name) {
	case "Z", "UT", "UTC", "GMT", "WET":
		return 0, true
	case "CET", "MET", "MEZ", "BST", "WEST", "WAT":
		return 1 * hour, true
	case "CEST", "CEDT", "MEST", "MESZ", "EET", "SAST", "CAT":
		return 2 * hour, true
	case "EEST", "MSK", "EAT", "IDT", "TRT":
		return 3 * hour, true
	case "MSD", "GST":
		return 4 * hour, true
	case "PKT":
		return 5 * hour, true
	case "IST":
		return 5*hour + half, true
	case "ICT", "WIB":
		return 7 * hour, true
	case "HKT", "SGT", "AWST", "PHT", "MYT", "WITA":
		return 8 * hour, true
	case "JST", "KST", "WIT":
		return 9 * hour, true
	case "ACST":
		return 9*hour + half, true
	case "AEST":
		return 10 * hour, true
	case "ACDT":
		return 10*hour + half, true
	case "AEDT":
		return 11 * hour, true
	case "NZST":
		return 12 * hour, true
	case "NZDT":
		return 13 * hour, true
	case "BRST":
		return -2 * hour, true
	case "NDT":
		return -2*hour - half, true
	case "ADT", "BRT", "ART":
		return -3 * hour, true
	case "NST":
		return -3*hour - half, true
	case "EDT", "AST", "AT":
		return -4 * hour, true
	case "EST", "ET", "CDT":
		return -5 * hour, true
	case "CST", "CT", "MDT":
		return -6 * hour, true
	case "MST", "MT", "PDT":
		return -7 * hour, true
	case "PST", "PT", "AKDT":
		return -8 * hour, true
	case "AKST", "HDT":
		return -9 * hour, true
	case "HST":
		return -10 * hour, true
	}
	return 0, false
}
