// A steady-state SMS-EMOA on DTLZ2 that needs nothing but the generated C files.
//
//     hvcompile build default -o vendor
//     c++ -O2 -Ivendor examples/optimiser.cpp vendor/hvkernel.c -o optimiser && ./optimiser

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <stdexcept>
#include <vector>

#include "hvkernel.h"

namespace {

using Vector = std::vector<double>;

constexpr size_t objectives = 5, variables = objectives + 9, population_size = 100;
constexpr int evaluations = 20000;

void check(int status) {
    if (status != HVKERNEL_OK) throw std::runtime_error(hvkernel_strerror(status));
}

// The best trade-offs of DTLZ2 lie on the unit sphere.
Vector evaluate(const Vector &x) {
    double radius = 1;
    for (size_t i = objectives - 1; i < variables; i++) radius += (x[i] - 0.5) * (x[i] - 0.5);
    Vector f(objectives);
    for (size_t i = 0; i + 1 < objectives; i++) {
        double angle = x[i] * std::acos(0.0);
        f[objectives - 1 - i] = radius * std::sin(angle);
        radius *= std::cos(angle);
    }
    f[0] = radius;
    return f;
}

class Optimiser {
public:
    // The kernel allocates nothing. Vectors of doubles give the selector the alignment that it needs.
    Optimiser()
        : state_(hvkernel_selector_size(population_size, objectives) / sizeof(double) + 1),
          workspace_(hvkernel_workspace_size(population_size + 1, objectives, nullptr)) {
        // With no reference point, the selector keeps its own just beyond the population's nadir.
        check(hvkernel_selector_init(selector(), state_.size() * sizeof(double), population_size, objectives,
                                     nullptr, nullptr));
    }

    void step() {
        Vector x = population_.size() < population_size ? random_design() : child_of(parent(), parent());
        int64_t evicted;
        check(hvkernel_selector_push(selector(), evaluate(x).data(), 0.0, nullptr, workspace_.data(),
                                     workspace_.size(), &evicted));
        population_[pushes_++] = x;  // a point's id is the number of earlier pushes
        population_.erase(evicted);  // -1 while there is room
    }

    hvkernel_estimate hypervolume(const Vector &ref) {
        Vector points(population_.size() * objectives);
        hvkernel_estimate estimate;
        check(hvkernel_selector_members(selector(), nullptr, nullptr, points.data(), nullptr, nullptr));
        check(hvkernel_hypervolume(points.data(), population_.size(), objectives, ref.data(), nullptr,
                                   workspace_.data(), workspace_.size(), &estimate));
        return estimate;
    }

private:
    hvkernel_selector *selector() { return reinterpret_cast<hvkernel_selector *>(state_.data()); }

    double uniform() { return random_() / 4294967296.0; }

    const Vector &parent() { return std::next(population_.begin(), random_() % population_.size())->second; }

    Vector random_design() {
        Vector x(variables);
        for (double &value : x) value = uniform();
        return x;
    }

    // Uniform crossover, then a mutation of about one variable that is usually small.
    Vector child_of(const Vector &mother, const Vector &father) {
        Vector x(variables);
        for (size_t i = 0; i < variables; i++) {
            x[i] = uniform() < 0.5 ? mother[i] : father[i];
            if (uniform() * variables < 1) x[i] += 0.5 * std::pow(2 * uniform() - 1, 3);
            x[i] = std::min(1.0, std::max(0.0, x[i]));
        }
        return x;
    }

    Vector state_;
    std::vector<char> workspace_;
    std::map<int64_t, Vector> population_;
    int64_t pushes_ = 0;
    std::mt19937 random_{1};
};

}  // namespace

int main() {
    Optimiser optimiser;
    for (int done = 1; done <= evaluations; done++) {
        optimiser.step();
        if (done == 100 || done % 5000 == 0) {
            hvkernel_estimate volume = optimiser.hypervolume(Vector(objectives, 1.1));
            std::printf("%5d evaluations: hypervolume %.4f (%s)\n", done, volume.value,
                        volume.exact ? "exact" : "estimate");
        }
    }
}
