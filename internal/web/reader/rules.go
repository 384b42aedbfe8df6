package reader

import "github.com/sheaf-feeds/sheaf/internal/store"

type rules struct {
	All   []store.Rule
	Feeds map[int64]*store.Subscription
	// Feed is the one that a new rule may be for.
	Feed *store.Subscription
}

func rulesPage(v *visit) (err error) {
	var page rules
	if page.All, err = v.user.Rules(v.ctx); err != nil {
		return err
	}
	feeds := []int64{v.number("feed")}
	for _, r := range page.All {
		feeds = append(feeds, r.SubscriptionID)
	}
	if page.Feeds, err = v.user.SubscriptionsByID(v.ctx, feeds); err != nil {
		return err
	}
	page.Feed = page.Feeds[v.number("feed")]
	return v.besideSources(v.view("rules", "Rules", page), "/settings")
}

func addRule(v *visit) error {
	rule := store.Rule{SubscriptionID: v.number("feed"), Query: v.value("q"), Action: store.Action(v.value("action"))}
	rule.Argument = v.value(string(rule.Action)) // the field is named for the action that needs it
	if _, err := v.user.AddRule(v.ctx, rule, v.checked("existing")); err != nil {
		return err
	}
	return v.done("/rules", notice{Text: "The rule is added."})
}

func deleteRule(v *visit) error {
	if err := v.user.DeleteRule(v.ctx, v.id()); err != nil {
		return err
	}
	return v.done("/rules", notice{Text: "The rule is removed."})
}
