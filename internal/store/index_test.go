package store

import "context"

// PretendOlderAnalyzer leaves the index as if another version had made it, and useless to this one.
func (s *Store) PretendOlderAnalyzer(ctx context.Context) error {
	_, err := s.exec(ctx, "UPDATE search_state SET version = version - 1; UPDATE search_words SET stem = 'old' || stem")
	return err
}
