package memfs

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"memfs/consolidate"
	"memfs/internal/brief"
	"memfs/internal/project"
	"memfs/internal/store"
)

// A Brief is what a new session is told.
type Brief = brief.Brief

// Brief returns what a new session in a working folder is told. A Memory that is ForModel knows its own.
func (m *Memory) Brief(ctx context.Context, cwd string) (Brief, error) {
	who := m.audience
	if who.AllProjects {
		who = store.ModelIn(project.Of(cwd), "")
	}
	b, err := store.Get(ctx, m.store, who, func(f *store.Filter) (Brief, error) {
		return brief.Compose(m.store, f, brief.Options{Session: m.session, Cwd: who.Place.Folder()}), nil
	})
	var known []consolidate.Known
	for _, item := range b.Items {
		known = append(known, item.Known...)
	}
	return b, errors.Join(err, m.noteKnown(ctx, known...))
}

// BriefOf is Brief for a project by its name, or with "" for none. It also has the best of what did not fit.
func (m *Memory) BriefOf(ctx context.Context, name string) (Brief, error) {
	place := project.Place{Name: name}
	places, err := project.Places()
	if err != nil {
		return Brief{}, err
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(places))) {
		if name != "" && strings.EqualFold(places[folder].Name, name) {
			place = project.Of(folder)
		}
	}
	return store.Get(ctx, m.store, store.ModelIn(place, ""), func(f *store.Filter) (Brief, error) {
		return brief.Compose(m.store, f, brief.Options{Cwd: place.Folder(), ListsLeft: true}), nil
	})
}
